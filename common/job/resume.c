#include "job/resume.h"

#include <stdlib.h>
#include <string.h>

#include "formats/reader.h"
#include "os/activity.h"
#include "search/contest.h"
#include "sweep/problem.h"

static uint64_t key_of(const result *row) {
    const uint64_t parts[] = {result_point_hash(row), result_device_hash(row),
                              (uint64_t)row->repeat};
    return hash_string(hash_string(hash_bytes(0, parts, sizeof parts), row->driver), row->label);
}

// Spells the row as this run would. False if it cannot apply to this run.
static bool bring_up_to_date(earlier_rows *earlier, result *row) {
    const run_facts *const facts = earlier->facts;
    if (strcmp(row->host, text_string(&facts->host_name)) == 0 ||
        strcmp(row->host, text_string(&facts->pseudonym)) == 0) {
        row->host = facts->host;
    }
    // Before schema 3, a user's kernel was `ok` on less evidence.
    return row->schema >= 3 || !earlier->settings->benchmarks[0]->tuning;
}

static void remember(const result *as_read, void *context) {
    earlier_rows *const earlier = context;
    result row = *as_read;
    if (!activity_goes_on("reading the rows to resume", (int64_t)earlier->count, 0)) {
        activity_hide();
        os_die_of_signal(os_caught_signal()); // nothing has run yet
    }
    if (failure_of(&row) == FAILURE_GIVEN_UP || !bring_up_to_date(earlier, &row)) {
        return;
    }
    earlier->rows = room_for_one_more(earlier->rows, earlier->count, sizeof *earlier->rows);
    earlier->rows[earlier->count] = (earlier_row){.key = key_of(&row),
                                                  .sequence = (uint32_t)earlier->count,
                                                  .status = row.status,
                                                  .failure = failure_of(&row)};
    earlier->count++;
}

static int compare_keys(const void *a, const void *b) {
    const uint64_t first = ((const earlier_row *)a)->key;
    const uint64_t second = ((const earlier_row *)b)->key;
    return ORDER(first, second);
}

static bool replaces(const earlier_row *one, const earlier_row *other) {
    const bool skipped = one->status == STATUS_SKIPPED;
    return skipped == (other->status == STATUS_SKIPPED) ? one->sequence > other->sequence
                                                        : !skipped;
}

static void keep_one_for_each_key(earlier_rows *earlier) {
    size_t kept = 0;
    for (size_t i = 1; i < earlier->count; i++) {
        const earlier_row next = earlier->rows[i];
        if (next.key != earlier->rows[kept].key) {
            earlier->rows[++kept] = next;
        } else if (replaces(&next, &earlier->rows[kept])) {
            earlier->rows[kept] = next;
        }
    }
    earlier->count = kept + 1;
}

void earlier_rows_load(earlier_rows *earlier, const char *path, const settings *s,
                       const run_facts *facts) {
    *earlier = (earlier_rows){.path = duplicate(path), .settings = s, .facts = facts};
    text problem = {0};
    if (!results_read(path, "benchmark variant status repeat host label device driver", remember,
                      earlier, &problem)) {
        die(EXIT_BAD_INPUT, "cannot resume: %s", text_string(&problem));
    }
    activity_hide();
    text_free(&problem);
    if (earlier->count > 0) {
        qsort(earlier->rows, earlier->count, sizeof *earlier->rows, compare_keys);
        keep_one_for_each_key(earlier);
    }
}

earlier_row *earlier_rows_find(const earlier_rows *earlier, const result *row) {
    if (earlier->count == 0) {
        return NULL;
    }
    const earlier_row wanted = {.key = key_of(row)};
    return bsearch(&wanted, earlier->rows, earlier->count, sizeof wanted, compare_keys);
}

earlier_row *earlier_row_stands(const earlier_rows *earlier, const result *row,
                                const plan *planned) {
    earlier_row *const found = earlier_rows_find(earlier, row);
    const bool is_retried =
        found && (earlier->settings->retry_failed || found->failure == FAILURE_DISPUTED) &&
        found->status != STATUS_OK && planned->skip.length == 0;
    return is_retried ? NULL : found;
}

typedef void (*earlier_visitor)(const result *row, const earlier_row *entry, void *context);

typedef struct {
    earlier_rows *earlier;
    earlier_visitor visit;
    void *context;
} rereading;

static void reread(const result *as_read, void *context) {
    const rereading *const r = context;
    result row = *as_read;
    const earlier_row *const found =
        bring_up_to_date(r->earlier, &row) ? earlier_rows_find(r->earlier, &row) : NULL;
    if (found && found->status == row.status) {
        r->visit(&row, found, r->context);
    }
}

// Visits each row that has the status which counts for its point.
static void read_again(earlier_rows *earlier, earlier_visitor visit, void *context) {
    text problem = {0};
    if (!results_read(earlier->path, "", reread, &(rereading){earlier, visit, context}, &problem)) {
        complain("the rows that were there already are left out: %s", text_string(&problem));
    }
    text_free(&problem);
}

static void add_finding(const result *row, const earlier_row *entry, void *context) {
    (void)context;
    if (entry->resumed_for) {
        findings_add(entry->resumed_for, row);
    }
}

void earlier_rows_add_findings(earlier_rows *earlier) {
    read_again(earlier, add_finding, NULL);
}

void earlier_rows_free(earlier_rows *earlier) {
    free(earlier->rows);
    free(earlier->path);
}

// ---- From a row back to its point

// A row does not spell every value as it was given: a shape may have been an expression. Such axes
// are tried through, up to this many combinations.
enum { MOST_GUESSES = 4096 };

typedef struct {
    earlier_rows *earlier;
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
    point_row made;
    row_open(&made, r->earlier->facts, r->earlier->settings->label, &planned, row->repeat);
    const bool same = earlier_rows_find(r->earlier, &made.record) == entry;
    row_close(&made);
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
    const settings *const asked = r->earlier->settings;
    for (size_t b = 0; b < asked->benchmark_count; b++) {
        const bool may_be = strcmp(asked->benchmarks[b]->name, row->benchmark) == 0 &&
                            strcmp(r->job->device.name, row->device) == 0 && row->repeat >= 1 &&
                            row->repeat <= (int64_t)MOST_HEATS * MOST_REPEATS;
        const int64_t index = may_be ? index_of(r, &r->job->sweeps[b], row, entry) : ABSENT;
        if (index != ABSENT) {
            recalled_rows *const found = &r->found;
            found->items = room_for_one_more(found->items, found->count, sizeof *found->items);
            found->items[found->count++] =
                (recalled_row){.chosen = {.sweep = b, .index = index, .repeat = row->repeat},
                               .measured = figure_of(row),
                               .status = row->status,
                               .failure = entry->failure};
        }
    }
}

recalled_rows earlier_rows_recall(earlier_rows *earlier, const job *j) {
    recaller r = {.earlier = earlier, .job = j};
    if (earlier->count > 0) {
        read_again(earlier, recall, &r);
    }
    text_free(&r.storage);
    return r.found;
}
