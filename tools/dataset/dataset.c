#include "dataset/dataset.h"

#include <stdlib.h>
#include <string.h>

#include "dataset/point.h"

#define RANKING_COLUMNS                                                                            \
    "benchmark variant bytes global_size local_size unroll vector_width pattern_bytes "            \
    "offset_bytes memory data params status gb_per_s median_ns device"

typedef struct {
    dataset *data;
    const input *in;
    const pooling *how;
    numbering identities;
    result last_kept;
    size_t sections, rows;
} loader;

// Neighbouring rows repeat most of their text, so they share it.
static result keep_row(loader *l, const result *row) {
    l->last_kept = arena_copy_row(&l->data->memory, row, &l->last_kept);
    return l->last_kept;
}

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

static uint64_t identity_of(const loader *l, const result *row) {
    const uint64_t parts[] = {
        result_point_hash(row),
        result_device_hash(row),
        l->how->by ? fields_hash(row, l->how->by) : 0,
        l->how->per_setup ? hash_string(hash_string(0, row->driver), row->label) : 0,
        l->how->per_file ? l->in->file : 0,
    };
    return hash_bytes(0, parts, sizeof parts);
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

static measurement *measurement_for(loader *l, const result *row) {
    dataset *const data = l->data;
    const size_t index = numbering_of(&l->identities, identity_of(l, row));
    if (index >= MOST_MEASUREMENTS || l->rows >= MOST_POOLED_ROWS) {
        die(EXIT_BAD_INPUT,
            "%s: the input is past the limit of %d points or %d rows. Choose some with --where.",
            input_file_name(l->in, l->in->file), MOST_MEASUREMENTS, MOST_POOLED_ROWS);
    }
    if (index == data->count) {
        data->items = room_for_one_more(data->items, data->count++, sizeof *data->items);
        data->items[index] =
            (measurement){keep_row(l, row), .file = l->in->file, .section = l->sections};
        data->items[index].row.notes = "";
    }
    return &data->items[index];
}

static void take_row(const result *row, void *context) {
    loader *const l = context;
    arena *const memory = &l->data->memory;
    if (l->how->names) {
        name_check_see(l->how->names, row);
    }
    measurement *const m = measurement_for(l, row);
    const char *const notes = join_notes(memory, m->row.notes, row->notes);
    if (stands_before(row, &m->row)) {
        m->row = keep_row(l, row);
    }
    m->row.notes = notes;
    if (status_is_failure(row->status) && (!m->failure || stands_before(row, m->failure))) {
        result *const failure = arena_take(memory, sizeof *failure);
        *failure = keep_row(l, row);
        m->failure = failure;
    }
    repeat *const r = arena_take(memory, sizeof *r);
    *r = (repeat){.previous = m->last_repeat,
                  .sequence = l->rows++,
                  .number = row->repeat,
                  .started = sortable_time(row->started),
                  .run = *row->run_id ? hash_string(0, row->run_id) : 0,
                  .status = row->status,
                  .unverified = result_has_note(row, "unverified")};
    repeat_take_figures(r, row);
    m->started = m->last_repeat ? MIN(m->started, r->started) : r->started;
    m->last_repeat = r;
}

static void count_section(const string_list *foreign, void *context) {
    (void)foreign;
    ((loader *)context)->sections++;
}

void dataset_load(dataset *data, input *in, const pooling *how) {
    loader l = {data, in, how, .last_kept = result_empty()};
    text needed = {0};
    text_printf(&needed, RANKING_COLUMNS " %s", how->needed ? how->needed : "");
    add_names(&needed, how->by);
    add_names(&needed, how->shown);
    const read_request request = {needed.bytes, take_row, count_section, .context = &l};
    if (!input_read(in, &request)) {
        _Exit(EXIT_BAD_INPUT);
    }
    text_free(&needed);
    numbering_free(&l.identities);
    size_t copies = 0;
    for (size_t i = 0; i < data->count; i++) {
        copies += measurement_pool(&data->items[i], &data->memory);
    }
    if (copies > 0) {
        complain("counting once %zu row%s that the input holds more than once", copies,
                 plural(copies));
    }
}

void dataset_free(dataset *data) {
    free(data->items);
    arena_free(&data->memory);
    *data = (dataset){0};
}
