// Every picture that a comparison has the data for.
#pragma once

#include "compare/comparison.h"
#include "plot/gallery.h"

// Takes the first `most_devices` in the comparison's order. The owner calls gallery_free.
gallery choose_pictures(const comparison *c, size_t most_devices);
