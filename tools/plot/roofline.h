// The roofline: the most that a kernel can reach, by its operations for each byte that it moves.
#pragma once

#include "plot/gallery.h"

void add_roofline(gallery *g, const subject *s);
