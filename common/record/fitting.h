// A default point is planned from what the driver reports, and then fitted to the device by
// measuring (sweep/fitter.h). Its row has what ran, and is still known by its plan.
#pragma once

#include "base/text.h"

// What replaces a plan's defaults. A member that is 0 stays as planned.
typedef struct {
    int64_t bytes, items, local;
    int64_t settled; // 1 once there is nothing left to measure
} fitting;

bool fitting_changes(fitting fit);

// Ends `params` with the planned value of each of these columns that ran with another.
typedef struct {
    int64_t bytes, global_size, local_size;
} fitted_columns;
void params_add_planned(text *params, fitted_columns planned, fitted_columns ran);

// The length of `params` without those, and without what the point found out (variant.explore).
size_t params_own_length(const char *params);

// The columns as they were planned, for a row with these params.
fitted_columns params_planned(const char *params, fitted_columns ran);
