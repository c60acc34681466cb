// Pools the repeats of a measurement, and ranks measurements.
#include "dataset/pool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "dataset/point.h"

enum { MEDIAN, CI_LOW, CI_HIGH, STDDEV = 6 }; // places in TIMINGS

static const size_t TIMINGS[TIMING_COUNT] = {
    offsetof(result, median_ns), offsetof(result, ci_low_ns), offsetof(result, ci_high_ns),
    offsetof(result, min_ns),    offsetof(result, p95_ns),    offsetof(result, mean_ns),
    offsetof(result, stddev_ns), offsetof(result, samples),   offsetof(result, wall_ns),
    offsetof(result, queued_ns), offsetof(result, first_ns),  offsetof(result, build_ns),
};

void repeat_take_figures(repeat *r, const result *row) {
    r->figure = figure_of(row);
    r->gb_per_s = row->gb_per_s;
    for (size_t i = 0; i < TIMING_COUNT; i++) {
        memcpy(&r->timings[i], (const char *)row + TIMINGS[i], sizeof r->timings[i]);
    }
}

static int by_value(const void *a, const void *b) {
    return ORDER(*(const double *)a, *(const double *)b);
}

double median_of(double *values, size_t count) {
    if (count == 0) {
        return NAN;
    }
    qsort(values, count, sizeof *values, by_value);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

// A row that was read twice, as from files that overlap, is no second repeat.
static bool is_copy(const repeat *a, const repeat *b) {
    return a->run != 0 && a->run == b->run && a->number == b->number && a->status == b->status &&
           a->timings[MEDIAN] == b->timings[MEDIAN];
}

static int copies_together(const void *left, const void *right) {
    const repeat *const a = *(const repeat *const *)left;
    const repeat *const b = *(const repeat *const *)right;
    return a->number != b->number   ? ORDER(a->number, b->number)
           : a->run != b->run       ? ORDER(a->run, b->run)
           : a->status != b->status ? ORDER(a->status, b->status)
                                    : ORDER(a->timings[MEDIAN], b->timings[MEDIAN]);
}

// The repeats of a measurement by number, each once.
typedef struct {
    const repeat **items;
    size_t count, copies;
    double *values; // scratch, one for each item
} repeat_list;

static repeat_list list_repeats(const measurement *m) {
    size_t total = 0;
    for (const repeat *r = m->last_repeat; r; r = r->previous) {
        total++;
    }
    repeat_list list = {allocate(total, sizeof *list.items),
                        .values = allocate(total, sizeof *list.values)};
    size_t at = total;
    for (const repeat *r = m->last_repeat; r; r = r->previous) {
        list.items[--at] = r;
    }
    qsort(list.items, total, sizeof *list.items, copies_together);
    for (size_t i = 0; i < total; i++) {
        if (list.count == 0 || !is_copy(list.items[i], list.items[list.count - 1])) {
            list.items[list.count++] = list.items[i];
        }
    }
    list.copies = total - list.count;
    return list;
}

static void list_free(repeat_list *list) {
    free(list->items);
    free(list->values);
}

static int64_t pooled_timing(const repeat_list *list, size_t timing) {
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i]->status == STATUS_OK && list->items[i]->timings[timing] != ABSENT) {
            list->values[count++] = (double)list->items[i]->timings[timing];
        }
    }
    return count > 0 ? llround(fmin(median_of(list->values, count), 0x1p62)) : ABSENT;
}

static bool is_later(const repeat *a, const repeat *b) {
    return a->started && b->started && a->started != b->started ? a->started > b->started
                                                                : a->sequence > b->sequence;
}

// --retry-failed adds an ok row with the failed one's repeat number, from a later run.
static bool has_standing_failure(const repeat_list *list) {
    for (size_t first = 0, end = 0; first < list->count; first = end) {
        const repeat *ok = NULL;
        const repeat *failed = NULL;
        for (; end < list->count && list->items[end]->number == list->items[first]->number; end++) {
            const repeat *const r = list->items[end];
            if (r->status == STATUS_OK && (!ok || is_later(r, ok))) {
                ok = r;
            } else if (status_is_failure(r->status) && (!failed || is_later(r, failed))) {
                failed = r;
            }
        }
        // An answer that was held against nothing cannot clear a wrong one.
        if (failed && !(ok && ok->run != failed->run && is_later(ok, failed) &&
                        !(ok->unverified && failed->status == STATUS_WRONG))) {
            return true;
        }
    }
    return false;
}

// Whether the ok repeats all have a figure in one unit, which is then put in `unit`.
static bool share_a_unit(const repeat_list *list, figure_unit *unit) {
    const figure *first = NULL;
    for (size_t i = 0; i < list->count; i++) {
        const figure *const f = &list->items[i]->figure;
        if (list->items[i]->status == STATUS_OK) {
            first = first ? first : f;
            if (!figure_exists(*f) || f->unit != first->unit) {
                return false;
            }
        }
    }
    *unit = first ? first->unit : *unit;
    return first;
}

static double pooled_bandwidth(const repeat_list *list) {
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i]->status == STATUS_OK) {
            if (!(list->items[i]->gb_per_s > 0)) {
                return NAN;
            }
            list->values[count++] = list->items[i]->gb_per_s;
        }
    }
    return median_of(list->values, count);
}

// Sets the figure and `speeds` from the repeats' figures if those are alike, else from their times.
static void pool_figures(measurement *m, const repeat_list *list, arena *memory) {
    figure pooled = {.unit = UNIT_NS};
    const bool alike = share_a_unit(list, &pooled.unit);
    double *const speeds = arena_take(memory, list->count * sizeof *speeds);
    for (size_t i = 0; i < list->count; i++) {
        const repeat *const r = list->items[i];
        if (r->status == STATUS_OK && (alike || r->timings[MEDIAN] >= 0)) {
            speeds[m->repeats] = alike ? r->figure.value : (double)MAX(r->timings[MEDIAN], 1);
            list->values[m->repeats] = speeds[m->repeats];
            m->turns = r->run ? hash_bytes(m->turns ^ r->run, &r->number, sizeof r->number) : 0;
            m->repeats++;
        }
    }
    pooled.value = median_of(list->values, m->repeats);
    for (size_t i = 0; i < m->repeats; i++) {
        speeds[i] = figure_ratio((figure){speeds[i], pooled.unit}, pooled);
    }
    figure_put(&m->row, pooled);
    m->speeds = speeds;
}

static void pool_spread(measurement *m, const repeat_list *list) {
    const double ERRORS_IN_THE_INTERVAL = 2 * 1.96;
    const double median_ns = (double)MAX(m->row.median_ns, 1);
    const int64_t low_ns = pooled_timing(list, CI_LOW);
    const int64_t high_ns = pooled_timing(list, CI_HIGH);
    m->scatter = fmax((double)pooled_timing(list, STDDEV), 0) / median_ns;
    if (low_ns > 0 && high_ns > low_ns) {
        m->sampling_error = log((double)high_ns / (double)low_ns) / ERRORS_IN_THE_INTERVAL;
    }
}

size_t measurement_pool(measurement *m, arena *memory) {
    repeat_list list = list_repeats(m);
    for (size_t i = 0; i < list.count; i++) {
        m->failures += status_is_failure(list.items[i]->status);
    }
    m->row.median_ns = pooled_timing(&list, MEDIAN);
    m->row.gb_per_s = pooled_bandwidth(&list);
    pool_figures(m, &list, memory);
    pool_spread(m, &list);
    if (m->failure && has_standing_failure(&list)) {
        const char *const notes = m->row.notes;
        m->row = *m->failure;
        m->row.notes = notes;
    }
    const size_t copies = list.copies;
    list_free(&list);
    return copies;
}

result measurement_row(const measurement *m) {
    result row = m->row;
    if (row.status == STATUS_OK) {
        repeat_list list = list_repeats(m);
        for (size_t i = 1; i < TIMING_COUNT; i++) {
            const int64_t pooled = pooled_timing(&list, i);
            memcpy((char *)&row + TIMINGS[i], &pooled, sizeof pooled);
        }
        list_free(&list);
    }
    return row;
}

bool measurement_has_figure(const measurement *m) {
    return m->row.status == STATUS_OK && m->repeats > 0;
}

static int tier(const measurement *m) {
    return measurement_has_figure(m)          ? 0
           : status_is_failure(m->row.status) ? 1
           : m->row.status == STATUS_OK       ? 2
                                              : 3;
}

bool measurement_beats(const measurement *a, const measurement *b) {
    if (tier(a) != tier(b)) {
        return tier(a) < tier(b);
    }
    const int order = tier(a) == 0 ? order_figures(&a->row, &b->row) : 0;
    // A tie must not go by the order of rows, which a spreadsheet may have sorted.
    const int tie = order != 0 ? order : order_points(&a->row, &b->row);
    return (tie != 0 ? tie : order_setups(&a->row, &b->row)) < 0;
}

double speed_ratio(const result *a, const result *b) {
    const figure first = figure_of(a);
    const double ratio = figure_ratio(first, figure_of(b));
    if (!isnan(ratio) && (figure_is_rate(first) || a->bytes == b->bytes)) {
        return ratio;
    }
    const bool timed = a->median_ns >= 0 && b->median_ns >= 0;
    return a->status == STATUS_OK && b->status == STATUS_OK && timed && a->bytes == b->bytes
               ? (double)MAX(b->median_ns, 1) / (double)MAX(a->median_ns, 1)
               : NAN;
}
