#include "dataset/dataset.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "dataset/point.h"
#include "os/identity.h"

#define RANKING_COLUMNS                                                                            \
    "benchmark variant bytes global_size local_size unroll vector_width pattern_bytes "            \
    "offset_bytes memory data params status gb_per_s median_ns device"

typedef struct {
    dataset *data;
    const input *in;
    const pooling *how;
    numbering identities;
    size_t sections;
    text real_name, pseudonym; // of this machine
    bool saw_pseudonym;
} loader;

// Earlier releases stored this machine's rows under its real name.
static bool has_real_name(const loader *l, const result *row) {
    return *row->host && strcmp(row->host, text_string(&l->real_name)) == 0;
}

static uint64_t identity_of(const loader *l, const result *stored) {
    result unified = *stored;
    unified.host = has_real_name(l, stored) ? l->pseudonym.bytes : stored->host;
    const result *const row = &unified;
    const uint64_t parts[] = {
        result_point_hash(row),
        result_device_hash(row),
        l->how->by ? fields_hash(row, l->how->by) : 0,
        l->how->per_setup ? hash_string(hash_string(0, row->driver), row->label) : 0,
        l->how->per_file ? l->in->file : 0,
    };
    return hash_bytes(0, parts, sizeof parts);
}

static measurement *measurement_for(loader *l, const result *row) {
    dataset *const data = l->data;
    const size_t index = numbering_of(&l->identities, identity_of(l, row));
    if (index >= MOST_MEASUREMENTS || data->store.rows >= MOST_POOLED_ROWS) {
        die(EXIT_BAD_INPUT,
            "%s: the input is past the limit of %d points or %d rows. Choose some with --where.",
            input_file_name(l->in, l->in->file), MOST_MEASUREMENTS, MOST_POOLED_ROWS);
    }
    if (index == data->count) {
        data->items = room_for_one_more(data->items, data->count++, sizeof *data->items);
        data->items[index] = (measurement){.file = l->in->file, .section = l->sections};
    }
    return &data->items[index];
}

static void take_row(const result *row, void *context) {
    loader *const l = context;
    if (l->how->names) {
        name_check_see(l->how->names, row);
    }
    l->saw_pseudonym |= strcmp(row->host, l->pseudonym.bytes) == 0;
    measurement_add(measurement_for(l, row), row, &l->data->store);
}

static void count_section(const string_list *foreign, void *context) {
    (void)foreign;
    ((loader *)context)->sections++;
}

static void hide_home_in_file_names(input *in) {
    for (size_t i = 0; i < in->files.count; i++) {
        text hidden = {0};
        text_add_without_home(&hidden, in->files.items[i]);
        free(in->files.items[i]);
        in->files.items[i] = duplicate(text_string(&hidden));
        text_free(&hidden);
    }
}

void dataset_load(dataset *data, input *in, const pooling *how) {
    loader l = {data, in, how};
    host_add_name(&l.real_name);
    host_add_pseudonym(&l.pseudonym);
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
    const char *const pseudonym = arena_copy(&data->store.memory, l.pseudonym.bytes);
    size_t copies = 0;
    for (measurement *m = data->items; WITHIN(m, data->items, data->count); m++) {
        copies += measurement_pool(m, &data->store.memory);
        m->row.host = l.saw_pseudonym && has_real_name(&l, &m->row) ? pseudonym : m->row.host;
    }
    text_free(&l.real_name);
    text_free(&l.pseudonym);
    hide_home_in_file_names(in);
    if (copies > 0) {
        complain("counting once %zu row%s that the input holds more than once", copies,
                 plural(copies));
    }
}

void dataset_free(dataset *data) {
    free(data->items);
    arena_free(&data->store.memory);
    *data = (dataset){0};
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
