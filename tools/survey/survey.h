// The findings of some of a comparison's groups, so that files get the answers that a run gives.
#pragma once

#include "compare/comparison.h"
#include "summary/screen.h"

// The comparison that pictures and reports rest on: against the median once there are too many
// devices to set side by side. Fills `settings`, which must outlast it.
comparison overview_make(const dataset *data, const input *in, compare_settings *settings);

// One device's findings, linked to those of the host variants that ran beside it.
typedef struct {
    size_t group, host_group; // the latter is group_count when there is none
    findings found, host;
    text title; // the device, and its group's name where that says more
} surveyed;

// The owner calls survey_free.
typedef struct {
    surveyed *devices;
    size_t count;
    screen_device *with_lines; // those of them that the summary has something to say about
    size_t count_with_lines;
} survey;

// Takes up to `most` devices from `*place` on in the comparison's order, and moves that past them.
survey survey_make(const comparison *c, size_t *place, size_t most);
void survey_free(survey *s);
