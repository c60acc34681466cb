#include "run/recall.h"

#include <string.h>

#include "search/contest.h"
#include "sweep/problem.h"

// A row does not spell every value as it was given: a shape may have been an expression. Such axes
// are tried through, up to this many combinations.
enum { MOST_GUESSES = 4096 };

typedef struct {
    supervisor *all;
    const job *job;
    recalled_rows found;
    text storage;
} recaller;

static bool spells(const sweep *s, axis_id id, int64_t position, cell value) {
    const axis *const a = benchmark_axis(s->benchmark, id);
    const int64_t given = list_at(&s->given[id], position);
    if (value.kind != CELL_TEXT && !a->values) {
        return value.count == given;
    }
    const axis_word number = axis_spell(&(axis){0}, value.kind == CELL_TEXT ? 0 : value.count);
    const axis_word word = axis_spell(a, given);
    return strcmp(value.kind == CELL_TEXT ? value.string : number.s,
                  a->values ? a->values->items[position] : word.s) == 0;
}

// The position in the axis's list that the row names, or ABSENT.
static int64_t position_in(recaller *r, const sweep *s, axis_id id, const result *row) {
    const axis *const a = benchmark_axis(s->benchmark, id);
    const cell value = result_field(row, a->column ? a->column : a->name, &r->storage);
    for (int64_t position = 0; position < list_count(&s->given[id]); position++) {
        if (spells(s, id, position, value)) {
            return position;
        }
    }
    return ABSENT;
}

static bool makes(recaller *r, const sweep *s, int64_t index, const result *row,
                  const earlier_row *entry) {
    if (!sweep_admits(s, index)) {
        return false;
    }
    plan planned = plan_make(s, index);
    const bool same = earlier_rows_find(&r->all->earlier,
                                        row_begin(&r->all->rows, &planned, row->repeat)) == entry;
    plan_free(&planned);
    return same;
}

static int64_t index_of(recaller *r, const sweep *s, const result *row, const earlier_row *entry) {
    address named = {0};
    for (axis_id id = 0; id < s->axis_count; id++) {
        named.at[id] = position_in(r, s, id, row);
    }
    for (; named.preset < s->preset_count; named.preset++) {
        const variant *const v = &s->benchmark->variants[s->presets[named.preset].p.variant];
        for (int64_t guess = 0; guess < MOST_GUESSES && strcmp(v->name, row->variant) == 0;
             guess++) {
            address a = named;
            int64_t rest = guess;
            for (axis_id id = 0; id < s->axis_count; id++) {
                const int64_t side = sweep_side(s, a.preset, id);
                if (v->is_reference && !benchmark_axis(s->benchmark, id)->states_problem) {
                    a.at[id] = 0;
                } else if (side == 1 || a.at[id] == ABSENT) {
                    a.at[id] = rest % side;
                    rest /= side;
                }
            }
            if (rest > 0) {
                break;
            }
            if (makes(r, s, sweep_index(s, &a), row, entry)) {
                return sweep_index(s, &a);
            }
        }
    }
    return ABSENT;
}

static void recall(const result *row, const earlier_row *entry, void *context) {
    recaller *const r = context;
    const settings *const asked = r->all->settings;
    for (size_t b = 0; b < asked->benchmark_count; b++) {
        const bool may_be = strcmp(asked->benchmarks[b]->name, row->benchmark) == 0 &&
                            strcmp(r->job->device.name, row->device) == 0 && row->repeat >= 1 &&
                            row->repeat <= (int64_t)MOST_HEATS * MOST_REPEATS;
        const int64_t index = may_be ? index_of(r, &r->job->sweeps[b], row, entry) : ABSENT;
        if (index != ABSENT) {
            recalled_rows *const found = &r->found;
            found->items = room_for_one_more(found->items, found->count, sizeof *found->items);
            found->items[found->count++] = (recalled_row){{b, index, row->repeat}, figure_of(row)};
        }
    }
}

recalled_rows recall_rows(supervisor *all, const job *j) {
    recaller r = {all, j};
    if (all->earlier.count > 0) {
        earlier_rows_reread(&all->earlier, all->files.results.path, recall, &r);
    }
    text_free(&r.storage);
    return r.found;
}
