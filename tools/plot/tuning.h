// How tuning went: the best so far over the tries, and how much each parameter matters.
#pragma once

#include "plot/gallery.h"

void add_tuning_pictures(gallery *g, const subject *s, selection benchmark,
                         const answers *declared);
