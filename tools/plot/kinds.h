// The kinds of picture, each in a file of its own, and the choice among them. Each is added for the
// gallery's devices. Those that take a subject give it a panel.
#pragma once

#include "compare/comparison.h"
#include "plot/gallery.h"

// The card: the summary's lines as bars. False when the devices have none.
bool add_card(gallery *g);

// Bars of the best figure for each kind of work, in a picture for each unit.
void add_devices_pictures(gallery *g, const comparison *c);

// The roofline: the most that a kernel can reach, by its operations for each byte that it moves.
void add_roofline(gallery *g, const subject *s);

// Curves of each benchmark's figure over size. `all` holds the measurements of all the devices.
void add_size_curves(gallery *g, selection all);

// Curves of time over size, for host against device.
void add_races(gallery *g, const subject *s, selection benchmark, const answers *declared);

// Heat maps over global and local size: one for each kind of work that has several local sizes.
void add_heat_maps(gallery *g, const subject *s, selection benchmark, const answers *declared);

// Bars by pattern width, against another benchmark's best at the same size.
void add_pattern_bars(gallery *g, const subject *s, selection benchmark, const answers *declared);

// How tuning went: the best so far over the tries, and how much each parameter matters.
void add_tuning_pictures(gallery *g, const subject *s, selection benchmark,
                         const answers *declared);

// The few pictures that say most, the card first; or all that there is data for. The owner calls
// gallery_free.
gallery choose_pictures(const comparison *c, bool all);
