// Heat maps over global and local size: one for each kind of work that has several local sizes.
#pragma once

#include "plot/gallery.h"

void add_heat_maps(gallery *g, const subject *s, selection benchmark, const answers *declared);
