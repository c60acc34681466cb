// Lines for a closing summary, from the findings. Each adds nothing when nothing matches.
#pragma once

#include "sweep/findings.h"

// Adds a line with the best match, its shape, and how far the driver's own local size is behind.
void answer_best_shape(const findings *self, finding_query query, const char *title, text *out);

// Adds a line with the fastest of `variants` (which ends with NULL) and its memory kind, for each
// range of sizes. It goes by the host's clock, the only one that sees all of every route.
void answer_routes(const findings *self, finding_query query, const char *const *variants,
                   const char *title, text *out);

// Adds a line with the size from which the matches stay ahead of all `host_variants`.
void answer_break_even(const findings *self, finding_query query, const char *const *host_variants,
                       const char *title, text *out);
