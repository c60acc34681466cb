// Bars by pattern width, against another benchmark's best at the same size.
#pragma once

#include "plot/gallery.h"

void add_pattern_bars(gallery *g, const subject *s, selection benchmark, const answer *bars);
