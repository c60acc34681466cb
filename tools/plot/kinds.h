// The kinds of picture, each in a file of its own, and the choice among them.
#pragma once

#include "compare/comparison.h"
#include "plot/gallery.h"

// Devices side by side: each one's best figure for each kind of work, in a picture for each unit.
void add_devices_pictures(gallery *g, const comparison *c);

// The roofline: the most that a kernel can reach, by its operations for each byte that it moves.
void add_roofline(gallery *g, const subject *s);

// Curves over size: the figure of a benchmark, or the time of host against device.
void add_size_curves(gallery *g, const subject *s, selection benchmark, const answers *declared);
void add_races(gallery *g, const subject *s, selection benchmark, const answers *declared);

// Heat maps over global and local size: one for each kind of work that has several local sizes.
void add_heat_maps(gallery *g, const subject *s, selection benchmark, const answers *declared);

// Bars by pattern width, against another benchmark's best at the same size.
void add_pattern_bars(gallery *g, const subject *s, selection benchmark, const answer *bars);

// How tuning went: the best so far over the tries, and how much each parameter matters.
void add_tuning_pictures(gallery *g, const subject *s, selection benchmark,
                         const answers *declared);

// Every picture that a comparison has the data for.
// Takes the first `most_devices` in the comparison's order. The owner calls gallery_free.
gallery choose_pictures(const comparison *c, size_t most_devices);
