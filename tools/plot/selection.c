#include "plot/selection.h"

selection selection_take(selection *rest, int (*order)(const result *, const result *)) {
    selection taken = {rest->items, 0};
    while (taken.count < rest->count &&
           order(&rest->items[taken.count]->row, &rest->items[0]->row) == 0) {
        taken.count++;
    }
    rest->items += taken.count;
    rest->count -= taken.count;
    return taken;
}

const measurement *selection_best(selection s) {
    const measurement *best = s.items[0];
    for (size_t i = 1; i < s.count; i++) {
        best = measurement_beats(s.items[i], best) ? s.items[i] : best;
    }
    return best;
}

selection selection_like(selection s, const result *row,
                         int (*order)(const result *, const result *)) {
    while (s.count > 0) {
        const selection next = selection_take(&s, order);
        if (order(&next.items[0]->row, row) == 0) {
            return next;
        }
    }
    return s;
}
