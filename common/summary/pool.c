#include "summary/pool.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MEDIAN, CI_LOW, CI_HIGH, STDDEV = 6, WALL = 8, TIMING_COUNT = 13 }; // places in TIMINGS

struct kept_row {
    const kept_row *previous; // of the same measurement
    size_t sequence;          // among all rows
    int64_t number, started;
    uint64_t run; // hash of run_id; 0 when it is empty
    row_status status;
    bool unverified;
    figure figure;
    double gb_per_s; // a column of its own, which a row in another unit may have too
    int64_t work;
    int64_t timings[TIMING_COUNT];
};

static const size_t TIMINGS[TIMING_COUNT] = {
    offsetof(result, median_ns),    offsetof(result, ci_low_ns), offsetof(result, ci_high_ns),
    offsetof(result, min_ns),       offsetof(result, p95_ns),    offsetof(result, mean_ns),
    offsetof(result, stddev_ns),    offsetof(result, samples),   offsetof(result, wall_ns),
    offsetof(result, queued_ns),    offsetof(result, first_ns),  offsetof(result, build_ns),
    offsetof(result, measured_mhz), // no time, but what explains one
};

// ---- Taking rows

// 0 where nothing says which number is the month, as in 3/4/2026 10:00.
static int64_t sortable_time(const char *date) {
    const char *const DIGITS = "0123456789";
    const size_t leading = strspn(date, DIGITS);
    const char separator = date[leading];
    const bool after_noon = find_in_any_case(date, "pm") != NULL;
    const bool twelve_hours = after_noon || find_in_any_case(date, "am");
    int64_t n[6] = {0};
    for (size_t i = 0; i < COUNT_OF(n); i++, date += strcspn(date, DIGITS)) {
        for (int digits = 0; digits < 4 && *date >= '0' && *date <= '9'; digits++) {
            n[i] = n[i] * 10 + (*date++ - '0');
        }
    }
    int64_t day = n[0] * 10000 + n[1] * 100 + n[2];
    if (leading != 4) {
        const bool day_first = separator == '.' || n[0] > 12 || n[0] == n[1];
        if (leading == 0 || leading > 2 || (!day_first && n[1] <= 12 && !twelve_hours)) {
            return 0;
        }
        day = (n[2] < 100 ? 2000 + n[2] : n[2]) * 10000 + n[day_first] * 100 + n[!day_first];
    }
    const int64_t hour = twelve_hours ? n[3] % 12 + (after_noon ? 12 : 0) : n[3];
    return day * 1000000 + hour * 10000 + n[4] * 100 + n[5];
}

static bool stands_before(const result *a, const result *b) {
    if (a->status != b->status) {
        return a->status < b->status;
    }
    return a->repeat != b->repeat ? a->repeat < b->repeat : strcmp(a->run_id, b->run_id) < 0;
}

static int by_spelling(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

// The words of both lists, each once, in alphabetical order.
static const char *join_notes(arena *memory, const char *kept, const char *more) {
    if (!*more || strcmp(kept, more) == 0) {
        return kept;
    }
    string_list words = {0};
    string_list_split(&words, kept, " ");
    string_list_split(&words, more, " ");
    text joined = {0};
    if (words.count > 0) {
        qsort(words.items, words.count, sizeof *words.items, by_spelling);
    }
    for (size_t i = 0; i < words.count; i++) {
        if (i == 0 || strcmp(words.items[i], words.items[i - 1]) != 0) {
            text_join(&joined, " ", words.items[i]);
        }
    }
    if (strcmp(kept, text_string(&joined)) != 0) {
        kept = arena_copy(memory, text_string(&joined));
    }
    text_free(&joined);
    string_list_free(&words);
    return kept;
}

static bool is_later(const kept_row *a, const kept_row *b) {
    return a->started && b->started && a->started != b->started ? a->started > b->started
                                                                : a->sequence > b->sequence;
}

static int64_t work_of(const result *row) {
    return row->operations > 0 ? row->operations : row->bytes_moved;
}

// Neighbouring rows repeat most of their text, so they share it.
static result keep_row(repeat_store *store, const result *row) {
    if (!store->last_kept.benchmark) {
        store->last_kept = result_empty();
    }
    store->last_kept = arena_copy_row(&store->memory, row, &store->last_kept);
    return store->last_kept;
}

void measurement_add(measurement *m, const result *row, repeat_store *store) {
    const char *const notes =
        join_notes(&store->memory, m->last_repeat ? m->row.notes : "", row->notes);
    if (!m->last_repeat || stands_before(row, &m->row)) {
        m->row = keep_row(store, row);
    }
    m->row.notes = notes;
    if (status_is_failure(row->status) && (!m->failure || stands_before(row, m->failure))) {
        m->failure = arena_take(&store->memory, sizeof *m->failure);
        *m->failure = keep_row(store, row);
    }
    kept_row *const r = arena_take(&store->memory, sizeof *r);
    *r = (kept_row){.previous = m->last_repeat,
                    .sequence = store->rows++,
                    .number = row->repeat,
                    .started = sortable_time(row->started),
                    .run = *row->run_id ? hash_string(0, row->run_id) : 0,
                    .status = row->status,
                    .unverified = result_has_note(row, "unverified"),
                    .figure = figure_of(row),
                    .gb_per_s = row->gb_per_s,
                    .work = work_of(row)};
    for (size_t i = 0; i < TIMING_COUNT; i++) {
        memcpy(&r->timings[i], (const char *)row + TIMINGS[i], sizeof r->timings[i]);
    }
    m->started = m->last_repeat ? MIN(m->started, r->started) : r->started;
    m->last_repeat = r;
}

// ---- Pooling them

// A row that was read twice, as from files that overlap, is no second repeat.
static bool is_copy(const kept_row *a, const kept_row *b) {
    return a->run != 0 && a->run == b->run && a->number == b->number && a->status == b->status &&
           a->timings[MEDIAN] == b->timings[MEDIAN];
}

static int copies_together(const void *left, const void *right) {
    const kept_row *const a = *(const kept_row *const *)left;
    const kept_row *const b = *(const kept_row *const *)right;
    return a->number != b->number   ? ORDER(a->number, b->number)
           : a->run != b->run       ? ORDER(a->run, b->run)
           : a->status != b->status ? ORDER(a->status, b->status)
                                    : ORDER(a->timings[MEDIAN], b->timings[MEDIAN]);
}

// The repeats of a measurement by number, each once.
typedef struct {
    const kept_row **items;
    size_t count, copies;
    int64_t work;   // of the measurement's own row
    double *values; // scratch, one for each item
} repeat_list;

static repeat_list list_repeats(const measurement *m) {
    size_t total = 0;
    for (const kept_row *r = m->last_repeat; r; r = r->previous) {
        total++;
    }
    repeat_list list = {.items = allocate(total, sizeof *list.items),
                        .work = work_of(&m->row),
                        .values = allocate(total, sizeof *list.values)};
    size_t at = total;
    for (const kept_row *r = m->last_repeat; r; r = r->previous) {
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

// Two runs may have fitted one point with different amounts of work.
static int64_t pooled_timing(const repeat_list *list, size_t timing) {
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        const kept_row *const r = list->items[i];
        const bool scales = (timing <= STDDEV || timing == WALL) && r->work > 0 && list->work > 0;
        if (r->status == STATUS_OK && r->timings[timing] != ABSENT) {
            list->values[count++] =
                (double)r->timings[timing] * (scales ? (double)list->work / (double)r->work : 1);
        }
    }
    return count > 0 ? llround(fmin(median_of(list->values, count), 0x1p62)) : ABSENT;
}

// --retry-failed adds an ok row with the failed one's repeat number, from a later run.
static bool has_standing_failure(const repeat_list *list) {
    for (size_t first = 0, end = 0; first < list->count; first = end) {
        const kept_row *ok = NULL;
        const kept_row *failed = NULL;
        for (; end < list->count && list->items[end]->number == list->items[first]->number; end++) {
            const kept_row *const r = list->items[end];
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
        const kept_row *const r = list->items[i];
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
    const kept_row *newest = NULL;
    for (size_t i = 0; i < list.count; i++) {
        m->failures += status_is_failure(list.items[i]->status);
        newest = !newest || is_later(list.items[i], newest) ? list.items[i] : newest;
    }
    m->ends_skipped = newest && newest->status == STATUS_SKIPPED;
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

static int newest_first(const void *left, const void *right) {
    const kept_row *const a = *(const kept_row *const *)left;
    const kept_row *const b = *(const kept_row *const *)right;
    return is_later(b, a) - is_later(a, b);
}

const measurement *measurement_of_newest(const measurement *m, size_t least, arena *memory) {
    repeat_list list = list_repeats(m);
    qsort(list.items, list.count, sizeof *list.items, newest_first);
    numbering runs = {0};
    size_t found = 0;
    size_t taken = 0;
    // Chosen repeats move to the front of the list.
    for (size_t i = 0; i < list.count; i++) {
        const kept_row *const r = list.items[i];
        if (r->status == STATUS_OK && (found < least || numbering_find(&runs, r->run) != ABSENT)) {
            numbering_of(&runs, r->run);
            list.items[found++] = r;
        }
    }
    measurement *const newest = found < m->repeats ? arena_take(memory, sizeof *newest) : NULL;
    if (newest) {
        *newest = (measurement){.row = m->row, .file = m->file, .section = m->section};
        for (kept_row *copy = arena_take(memory, found * sizeof *copy); taken < found; copy++) {
            *copy = *list.items[taken++];
            copy->previous = newest->last_repeat;
            newest->last_repeat = copy;
        }
        measurement_pool(newest, memory);
    }
    numbering_free(&runs);
    list_free(&list);
    return newest;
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
