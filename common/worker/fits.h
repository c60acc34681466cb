// How each point was fitted to one device (sweep/fitter.h). Its row needs that, and its later
// visits and repeats must do the same work, also in another worker.
#pragma once

#include "base/numbering.h"
#include "record/fitting.h"

// Starts as {0}. A point is named by its benchmark's place, and its index in that one's sweep.
typedef struct {
    numbering points;
    fitting *items;
} fit_table;

// {0} for a point that runs as planned.
fitting fits_find(const fit_table *fits, size_t benchmark, int64_t index);
void fits_put(fit_table *fits, size_t benchmark, int64_t index, fitting fit);
void fits_free(fit_table *fits);
