// A sweep as a search sees it: problems, each with a space of rival points and one winner. A
// problem is one variant, size, kind of memory and kind of data, or whatever a benchmark states
// instead.
#pragma once

#include "search/space.h"
#include "sweep/sweep.h"

// A combination of a sweep: its preset, and its position in each list that was given.
typedef struct {
    size_t preset;
    int64_t at[MOST_AXES];
} address;

int64_t sweep_index(const sweep *s, const address *a);

// How many positions the axis has for points of this preset. At least 1.
int64_t sweep_side(const sweep *s, size_t preset_index, axis_id id);

typedef struct {
    const sweep *from;
    search_space space;
    int64_t reference; // its index in the sweep, or ABSENT

    address fixed;
    size_t *presets; // the first factor of the space
    size_t preset_count;
    axis_id axes[MOST_AXES]; // the other factors
    size_t axis_count;
    bool hides_skips;
    int64_t sifted; // how often the space was asked whether it allows a point
} tuning_problem;

int64_t sweep_count_problems(const sweep *s);

// The space allows the points that can run or, if there seem to be none, all that are admitted, so
// that their rows say why. The problem must not move while it is open.
void problem_open(tuning_problem *out, const sweep *s, int64_t number);
void problem_close(tuning_problem *self);

// From a point of the space to its index in the sweep, and back. ABSENT for an index that belongs
// to another problem or to the reference.
int64_t problem_index(const tuning_problem *self, int64_t point_number);
int64_t problem_point(const tuning_problem *self, int64_t index);
