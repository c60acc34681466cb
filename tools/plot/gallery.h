// Every picture that a comparison has the data for.
#pragma once

#include "compare/comparison.h"
#include "plot/picture.h"

// Starts as {0}. Names are unique, and safe as file names.
typedef struct {
    picture *items;
    size_t count;
    numbering names;
} gallery;

// Takes the first `most_devices` groups in the comparison's order. The owner calls gallery_free.
gallery gallery_make(const comparison *c, size_t most_devices);
void gallery_free(gallery *g);

// The comparison that pictures and reports rest on: against the median once there are too many
// devices to set side by side. Fills `settings`, which must outlast it.
comparison overview_make(const dataset *data, const input *in, compare_settings *settings);

// ---- For the files that make one kind of picture each

// Measurements in the order of their points.
typedef struct {
    const measurement **items;
    size_t count;
} selection;

// The leading measurements that `order` finds equal, which are taken off `rest`.
selection selection_take(selection *rest, int (*order)(const result *, const result *));
// The one that ranks highest; the selection must not be empty.
const measurement *selection_best(selection s);
// The measurements of one benchmark, which may be none.
selection selection_of_benchmark(selection s, const char *benchmark);

// One device's share of the data.
typedef struct {
    const char *title; // the device, and its group's name where that says more
    const char *name;  // the group's
    selection own;
    selection host; // the host variants that ran beside it
} subject;

// Takes over the picture, and names it after `owner` (may be "") and `kind`.
void gallery_add(gallery *g, picture *p, const char *owner, const char *kind);

void add_heat_maps(gallery *g, const subject *s);          // heat.c
void add_size_curves(gallery *g, const subject *s);        // curves.c
void add_break_even(gallery *g, const subject *s);         // curves.c
void add_fill_bars(gallery *g, const subject *s);          // fill.c
void add_devices_picture(gallery *g, const comparison *c); // devices.c
