#include "record/result.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const STATUS_NAMES[STATUS_COUNT] = {"ok",    "skipped", "wrong",
                                                "error", "crash",   "timeout"};

bool status_is_failure(row_status status) {
    return status != STATUS_OK && status != STATUS_SKIPPED;
}

#define COLUMN(member, kind)                                                                       \
    { #member, kind, offsetof(result, member) }

const column COLUMNS[COLUMN_COUNT] = {
    COLUMN(benchmark, CELL_TEXT),
    COLUMN(variant, CELL_TEXT),
    COLUMN(device_index, CELL_COUNT),
    COLUMN(bytes, CELL_BYTES),
    COLUMN(global_size, CELL_COUNT),
    COLUMN(local_size, CELL_LOCAL),
    COLUMN(unroll, CELL_COUNT),
    COLUMN(vector_width, CELL_COUNT),
    COLUMN(pattern_bytes, CELL_COUNT),
    COLUMN(offset_bytes, CELL_COUNT),
    COLUMN(memory, CELL_TEXT),
    COLUMN(data, CELL_TEXT),
    COLUMN(params, CELL_TEXT),
    COLUMN(status, CELL_STATUS),
    COLUMN(gb_per_s, CELL_RATE),
    COLUMN(median_ns, CELL_NS),
    COLUMN(ci_low_ns, CELL_NS),
    COLUMN(ci_high_ns, CELL_NS),
    COLUMN(min_ns, CELL_NS),
    COLUMN(p95_ns, CELL_NS),
    COLUMN(mean_ns, CELL_NS),
    COLUMN(stddev_ns, CELL_NS),
    COLUMN(samples, CELL_COUNT),
    COLUMN(clock, CELL_TEXT),
    COLUMN(wall_ns, CELL_NS),
    COLUMN(queued_ns, CELL_NS),
    COLUMN(first_ns, CELL_NS),
    COLUMN(build_ns, CELL_NS),
    COLUMN(bytes_moved, CELL_BYTES),
    COLUMN(notes, CELL_TEXT),
    COLUMN(repeat, CELL_COUNT),
    COLUMN(started, CELL_TEXT),
    COLUMN(run_id, CELL_TEXT),
    COLUMN(host, CELL_TEXT),
    COLUMN(label, CELL_TEXT),
    COLUMN(device, CELL_TEXT),
    COLUMN(device_type, CELL_TEXT),
    COLUMN(device_bus, CELL_TEXT),
    COLUMN(platform, CELL_TEXT),
    COLUMN(driver, CELL_TEXT),
    COLUMN(opencl, CELL_TEXT),
    COLUMN(os, CELL_TEXT),
    COLUMN(cpu, CELL_TEXT),
    COLUMN(tool, CELL_TEXT),
    COLUMN(schema, CELL_COUNT),
    COLUMN(detail, CELL_TEXT),
    COLUMN(command, CELL_TEXT),
    COLUMN(figure, CELL_RATE),
    COLUMN(unit, CELL_TEXT),
    COLUMN(operations, CELL_COUNT),
    COLUMN(model, CELL_TEXT),
    COLUMN(device_part, CELL_COUNT),
    COLUMN(compute_units, CELL_COUNT),
    COLUMN(clock_mhz, CELL_COUNT),
    COLUMN(memory_bytes, CELL_BYTES),
    COLUMN(cache_bytes, CELL_BYTES),
    COLUMN(host_threads, CELL_COUNT),
    COLUMN(failure, CELL_TEXT),
    COLUMN(measured_mhz, CELL_COUNT),
    COLUMN(power_w, CELL_RATE),
    COLUMN(temperature_c, CELL_COUNT),
    COLUMN(link, CELL_TEXT),
};

int schema_of_width(size_t column_count) {
    static const size_t WIDTHS[RESULT_SCHEMA] = {SCHEMA_1_COLUMN_COUNT, SCHEMA_2_COLUMN_COUNT,
                                                 COLUMN_COUNT};
    int schema = RESULT_SCHEMA;
    while (schema > 0 && WIDTHS[schema - 1] != column_count) {
        schema--;
    }
    return schema;
}

const column *column_named(const char *name) {
    const int initial = tolower((unsigned char)name[0]); // spares most comparisons, for every cell
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        if (COLUMNS[i].name[0] == initial && strcasecmp(COLUMNS[i].name, name) == 0) {
            return &COLUMNS[i];
        }
    }
    return NULL;
}

result result_empty(void) {
    result row = {0};
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        void *const member = (char *)&row + COLUMNS[i].offset;
        switch (COLUMNS[i].kind) {
        case CELL_TEXT:
            *(const char **)member = "";
            break;
        case CELL_STATUS:
            *(row_status *)member = STATUS_SKIPPED;
            break;
        case CELL_RATE:
            *(double *)member = NAN;
            break;
        default:
            *(int64_t *)member = ABSENT;
        }
    }
    return row;
}

cell result_cell(const result *row, const column *which) {
    const void *const member = (const char *)row + which->offset;
    switch (which->kind) {
    case CELL_TEXT:
        return text_cell(*(const char *const *)member);
    case CELL_STATUS:
        return text_cell(STATUS_NAMES[*(const row_status *)member]);
    case CELL_RATE:
        return rate_cell(*(const double *)member);
    default:
        return count_cell(which->kind, *(const int64_t *)member);
    }
}

static bool is_shape_name(const char *name) {
    return strcmp(name, "local") == 0 || strcmp(name, "global") == 0;
}

#define MACRO_PREFIX "D."

// Of a kernel's rows, and of the points that --against names.
static bool is_own_param(const char *name) {
    static const char *const NAMES[] = {"global", "local",  "problem",    "reference",
                                        "source", "kernel", "work_items", "let"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        found |= strcmp(NAMES[i], name) == 0;
    }
    return found;
}

void add_param_of_macro(text *out, const char *name) {
    const column *const namesake = column_named(name);
    const bool is_taken = is_own_param(name) || (namesake && strcmp(namesake->name, name) == 0);
    text_printf(out, "%s%s", is_taken ? MACRO_PREFIX : "", name);
}

const char *macro_of_param(const char *param) {
    return strncmp(param, MACRO_PREFIX, strlen(MACRO_PREFIX)) == 0 ? param + strlen(MACRO_PREFIX)
           : is_own_param(param) || strchr(param, '.')             ? NULL
                                                                   : param;
}

bool every_row_has_field(const char *name) {
    return column_named(name) || is_shape_name(name) || strcmp(name, "size") == 0;
}

cell result_field(const result *row, const char *name, text *storage) {
    const column *const which = column_named(name);
    // A macro called UNROLL or BYTES is reached by its exact name, and so is one called `unroll`,
    // since a kernel's row has nothing in that column.
    text_clear(storage);
    const bool is_column = which && strcmp(which->name, name) == 0;
    if (is_column && !cell_is_empty(result_cell(row, which))) {
        return result_cell(row, which);
    }
    char label[64];
    snprintf(label, sizeof label, MACRO_PREFIX "%s", name);
    const bool in_params =
        (!is_column && params_find(row->params, name, storage)) ||
        (strstr(row->params, MACRO_PREFIX) && params_find(row->params, label, storage));
    if (!in_params && which) {
        return result_cell(row, which);
    }
    if (!in_params && strcmp(name, "size") == 0) {
        return count_cell(CELL_BYTES, row->bytes);
    }
    if (!in_params && is_shape_name(name)) {
        const int64_t size = name[0] == 'l' ? row->local_size : row->global_size;
        return size == 0 ? text_cell("auto") : count_cell(CELL_COUNT, size);
    }
    const char *const value = text_string(storage);
    // 007 and +7 stay text, so that they come out as they went in.
    const int64_t number = strtoll(value, NULL, 10);
    char plain[24];
    snprintf(plain, sizeof plain, "%" PRId64, number);
    return number != ABSENT && strcmp(plain, value) == 0 ? count_cell(CELL_COUNT, number)
                                                         : text_cell(value);
}

static void add_percent_encoded(text *out, const char *string, bool is_name) {
    for (; *string; string++) {
        // A name is looked for as it is spelled, also beyond ASCII.
        if (isalnum((unsigned char)*string) || strchr("-_.:/+", *string) ||
            (is_name && (unsigned char)*string >= 0x80)) {
            text_add_bytes(out, string, 1);
        } else {
            text_printf(out, "%%%02X", (unsigned char)*string);
        }
    }
}

void params_add(text *params, const char *name, const char *value) {
    text_join(params, " ", "");
    add_percent_encoded(params, name, is_utf8(name));
    text_add(params, "=");
    add_percent_encoded(params, value, false);
}

// The word of a space-separated list that starts with `start` and goes on with one of `then`, or
// with the end of the list.
static const char *find_word(const char *words, const char *start, const char *then) {
    const size_t length = strlen(start);
    for (const char *at = words; *at; at += strspn(at, " ")) {
        if (strncmp(at, start, length) == 0 && strchr(then, at[length])) {
            return at;
        }
        at += strcspn(at, " ");
    }
    return NULL;
}

void params_decode(text *out, const char *encoded, size_t length) {
    text decoded = {0};
    for (const char *at = encoded; at < encoded + length; at++) {
        char byte = *at;
        if (byte == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            byte = (char)strtol((const char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        text_add_bytes(&decoded, &byte, 1);
    }
    text_add_clean(out, text_string(&decoded));
    text_free(&decoded);
}

bool params_find(const char *params, const char *name, text *value) {
    const char *const at = find_word(params, name, "=");
    if (!at || !at[strlen(name)]) {
        return false;
    }
    const char *const encoded = at + strlen(name) + 1;
    params_decode(value, encoded, strcspn(encoded, " "));
    return true;
}

bool result_has_note(const result *row, const char *note) {
    return find_word(row->notes, note, " ") != NULL;
}

fitted_columns result_planned(const result *row) {
    return params_planned(row->params, (fitted_columns){.bytes = row->bytes,
                                                        .global_size = row->global_size,
                                                        .local_size = row->local_size});
}

uint64_t result_point_hash(const result *row) {
    const fitted_columns planned = result_planned(row);
    const int64_t numbers[] = {planned.bytes,    planned.global_size, planned.local_size,
                               row->unroll,      row->vector_width,   row->pattern_bytes,
                               row->offset_bytes};
    const char *const words[] = {row->benchmark, row->variant, row->memory, row->data};
    uint64_t hash = hash_bytes(0, numbers, sizeof numbers);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        hash = hash_string(hash, words[i]);
    }
    return hash_bytes(hash, row->params, params_own_length(row->params));
}

uint64_t result_device_hash(const result *row) {
    const int64_t part = MAX(row->device_part, 0); // schema 1 has none
    const uint64_t hash =
        hash_string(hash_string(hash_bytes(0, &part, sizeof part), row->host), row->device);
    return *row->device_bus ? hash_string(hash, row->device_bus)
                            : hash_bytes(hash, &row->device_index, sizeof row->device_index);
}
