// Runs of measurements, as the pictures walk through them.
#pragma once

#include "dataset/dataset.h"

// Measurements in the order of their points. It owns nothing.
typedef struct {
    const measurement **items;
    size_t count;
} selection;

// The leading measurements that `order` finds equal, which are taken off `rest`.
selection selection_take(selection *rest, int (*order)(const result *, const result *));
// The one that ranks highest; the selection must not be empty.
const measurement *selection_best(selection s);
// The measurements that `order` finds equal to `row`, which may be none.
selection selection_like(selection s, const result *row,
                         int (*order)(const result *, const result *));
