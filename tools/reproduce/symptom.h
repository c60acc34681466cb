// What a failed row shows, apart from its offsets and values.
#pragma once

#include "record/result.h"

// Equal for what counts as the same failure while a point is being shrunk.
uint64_t symptom_of(const result *row);

// Also tells apart what may come and go with the size, such as whether the poison is left.
uint64_t symptom_in_detail(const result *row);

// The run in which the row says that it went wrong, or 0.
int64_t failing_run(const result *row);
