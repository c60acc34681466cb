#include "sweep/problem.h"

#include <stdlib.h>

#include "sweep/plan.h"

// A longer list counts as being in order already.
enum { MOST_SORTED_VALUES = 1 << 16, RUNNABLE_DRAWS = 1 << 15 };

int64_t sweep_side(const sweep *s, size_t preset_index, axis_id id) {
    const bool applies =
        id == AXIS_SIZE || variant_has_axis(s->benchmark, s->presets[preset_index].p.variant, id);
    return applies ? MAX(1, list_count(&s->given[id])) : 1;
}

static int64_t start_of(const sweep *s, size_t preset_index) {
    return preset_index > 0 ? s->presets[preset_index - 1].end : 0;
}

int64_t sweep_index(const sweep *s, const address *a) {
    int64_t within = 0;
    for (axis_id id = AXIS_SIZE + 1; id < s->axis_count; id++) {
        within = within * sweep_side(s, a->preset, id) + a->at[id];
    }
    return a->at[AXIS_SIZE] * start_of(s, s->preset_count) + start_of(s, a->preset) + within;
}

static address address_of(const sweep *s, int64_t index) {
    const int64_t per_size = s->presets[s->preset_count - 1].end;
    address a = {.at[AXIS_SIZE] = index / per_size};
    index %= per_size;
    while (s->presets[a.preset].end <= index) {
        a.preset++;
    }
    index -= start_of(s, a.preset);
    for (axis_id id = s->axis_count; --id > AXIS_SIZE; index /= sweep_side(s, a.preset, id)) {
        a.at[id] = index % sweep_side(s, a.preset, id);
    }
    return a;
}

static bool states_problem(const sweep *s, axis_id id) {
    return benchmark_axis(s->benchmark, id)->states_problem;
}

static bool is_reference(const sweep *s, size_t preset_index) {
    return s->benchmark->variants[s->presets[preset_index].p.variant].is_reference;
}

static bool are_rivals(const sweep *s, size_t first, size_t second) {
    const point *const a = &s->presets[first].p;
    const point *const b = &s->presets[second].p;
    bool alike = !is_reference(s, first) && !is_reference(s, second) &&
                 (a->variant == b->variant || s->benchmark->tuning);
    for (axis_id id = 0; alike && id < s->axis_count; id++) {
        alike = !states_problem(s, id) || a->at[id] == b->at[id];
    }
    return alike;
}

// How many problems begin with this preset: none if an earlier one is its rival.
static int64_t problems_from(const sweep *s, size_t preset_index) {
    size_t first = 0;
    while (first <= preset_index && !are_rivals(s, first, preset_index)) {
        first++;
    }
    int64_t count = first == preset_index;
    for (axis_id id = 0; id < s->axis_count; id++) {
        count *= states_problem(s, id) ? sweep_side(s, preset_index, id) : 1;
    }
    return count;
}

int64_t sweep_count_problems(const sweep *s) {
    int64_t count = 0;
    for (size_t i = 0; i < s->preset_count; i++) {
        count += problems_from(s, i);
    }
    return count;
}

static address first_of_problem(const sweep *s, int64_t number) {
    address a = {0};
    for (; number >= problems_from(s, a.preset); a.preset++) {
        number -= problems_from(s, a.preset);
    }
    for (axis_id id = s->axis_count; id-- > 0;) {
        const int64_t side = states_problem(s, id) ? sweep_side(s, a.preset, id) : 1;
        a.at[id] = number % side;
        number /= side;
    }
    return a;
}

static cell preset_value(void *context, size_t row, size_t at) {
    const tuning_problem *const self = context;
    const point *const p = &self->from->presets[self->presets[row]].p;
    return count_cell(CELL_COUNT, at < self->from->axis_count ? p->at[at] : p->variant);
}

// Of the axis that was added last.
static cell given_value(void *context, size_t row, size_t at) {
    (void)at;
    const tuning_problem *const self = context;
    const axis_id id = self->axes[self->axis_count - 1];
    const string_list *const values = benchmark_axis(self->from->benchmark, id)->values;
    return values ? text_cell(values->items[row])
                  : count_cell(CELL_COUNT, list_at(&self->from->given[id], (int64_t)row));
}

static bool allows(void *context, int64_t point_number) {
    tuning_problem *const self = context;
    if (!sweep_goes_on(self->from, self->sifted++ % self->from->count)) {
        return false;
    }
    const int64_t index = problem_index(self, point_number);
    bool allowed = sweep_admits(self->from, index);
    if (allowed && self->hides_skips) {
        plan planned = plan_make(self->from, index);
        allowed = planned.skip.length == 0;
        plan_free(&planned);
    }
    return allowed;
}

// Whether points are admitted, and none of those that were drawn can run.
static bool seems_all_skipped(tuning_problem *self) {
    space_walk walk = {0};
    bool any_admitted = false;
    for (int64_t i = 0; i < MIN(self->space.count, RUNNABLE_DRAWS); i++) {
        const int64_t drawn = space_step(&self->space, &walk);
        if (allows(self, drawn)) {
            return false;
        }
        any_admitted = any_admitted || sweep_admits(self->from, problem_index(self, drawn));
    }
    return any_admitted;
}

void problem_open(tuning_problem *out, const sweep *s, int64_t number) {
    *out = (tuning_problem){
        .from = s,
        .space = {.count = 1, .allows = allows, .context = out},
        .reference = ABSENT,
        .fixed = first_of_problem(s, number),
        .presets = allocate(s->preset_count, sizeof *out->presets),
        .hides_skips = true,
    };
    address other = out->fixed;
    for (other.preset = 0; other.preset < s->preset_count; other.preset++) {
        if (are_rivals(s, other.preset, out->fixed.preset)) {
            out->presets[out->preset_count++] = other.preset;
        } else if (is_reference(s, other.preset) && sweep_admits(s, sweep_index(s, &other))) {
            out->reference = sweep_index(s, &other);
        }
    }
    space_add_table(&out->space,
                    &(value_table){out->preset_count, s->axis_count + 1U, preset_value, out});
    for (axis_id id = 0; id < s->axis_count; id++) {
        const int64_t side = sweep_side(s, out->fixed.preset, id);
        if (side == 1 || states_problem(s, id)) {
            continue;
        }
        out->axes[out->axis_count++] = id;
        if (side <= MOST_SORTED_VALUES) {
            space_add_table(&out->space, &(value_table){(size_t)side, 1, given_value, out});
        } else {
            space_add_range(&out->space, side);
        }
    }
    out->hides_skips = !seems_all_skipped(out);
}

void problem_close(tuning_problem *self) {
    space_free(&self->space);
    free(self->presets);
}

int64_t problem_index(const tuning_problem *self, int64_t point_number) {
    address a = self->fixed;
    for (size_t i = self->axis_count; i-- > 0;) {
        const int64_t side = list_count(&self->from->given[self->axes[i]]);
        a.at[self->axes[i]] = point_number % side;
        point_number /= side;
    }
    a.preset = self->presets[point_number];
    return sweep_index(self->from, &a);
}

int64_t problem_point(const tuning_problem *self, int64_t index) {
    const address a = address_of(self->from, index);
    int64_t number = 0;
    while ((size_t)number + 1 < self->preset_count && self->presets[number] != a.preset) {
        number++;
    }
    for (size_t i = 0; i < self->axis_count; i++) {
        number = number * list_count(&self->from->given[self->axes[i]]) + a.at[self->axes[i]];
    }
    return problem_index(self, number) == index ? number : ABSENT;
}
