// The programs of `clsweep reproduce`, as a section of a report.
#pragma once

#include "report/page.h"

// Reads those in `folder`, in order of their names. Ends the program if there is none.
void reproducers_read(reproducers *out, const char *folder);
void reproducers_free(reproducers *self);

// A program is shown whole or not at all.
void write_reproducers(page *p);
