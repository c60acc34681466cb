// Devices side by side: each one's best figure for each kind of work, in a picture for each unit.
#pragma once

#include "compare/comparison.h"
#include "plot/gallery.h"

void add_devices_pictures(gallery *g, const comparison *c);
