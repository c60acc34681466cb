// Why a figure is slower than its baseline's, as far as the device's sensors tell.
#pragma once

#include "compare/model.h"

// Adds "ran at 1,200 MHz, against 1,980" or "pcie3x4, against pcie5x16", or nothing.
void add_cause(text *out, const comparison *c, const entry *e);
