// Curves over size: the figure of a benchmark, or the time of host against device.
#pragma once

#include "plot/gallery.h"

void add_size_curves(gallery *g, const subject *s, selection benchmark, const answers *declared);
void add_races(gallery *g, const subject *s, selection benchmark, const answers *declared);
