// Rewrites a result file that has rows of schema 1, so that the current header stands above all.
#pragma once

#include <stdio.h>

#include "base/text.h"

// The header line of schema 1.
void upgrade_add_old_header(text *out);

// Copies every cell of `old` to `upgraded`, and adds the new ones. False, with the cause, at the
// first line that is neither a sound row nor one of the two headers.
bool upgrade_results(FILE *old, FILE *upgraded, text *cause);
