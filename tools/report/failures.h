// The points that failed or were skipped, gathered by their cause.
#pragma once

#include "report/page.h"

// Each writes nothing when there are none.
void write_failures(page *p);
void write_skips(page *p);
