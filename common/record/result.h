// The result record, which is all that passes from measuring to output, and its table of columns.
#pragma once

#include "record/cell.h"
#include "record/fitting.h"

#define RESULT_SCHEMA 3

typedef enum {
    STATUS_OK,
    STATUS_SKIPPED,
    STATUS_WRONG,
    STATUS_ERROR,
    STATUS_CRASH,
    STATUS_TIMEOUT,
    STATUS_COUNT
} row_status;

extern const char *const STATUS_NAMES[STATUS_COUNT];

bool status_is_failure(row_status status);

// Strings are borrowed and never NULL. What does not apply is "", ABSENT or NAN.
typedef struct {
    const char *benchmark, *variant;
    int64_t device_index;
    int64_t bytes, global_size, local_size, unroll, vector_width, pattern_bytes, offset_bytes;
    const char *memory, *data, *params;
    row_status status;
    double gb_per_s;
    int64_t median_ns, ci_low_ns, ci_high_ns, min_ns, p95_ns, mean_ns, stddev_ns, samples;
    const char *clock;
    int64_t wall_ns, queued_ns, first_ns, build_ns, bytes_moved;
    const char *notes;
    int64_t repeat;
    const char *started, *run_id, *host, *label;
    const char *device, *device_type, *device_bus, *platform, *driver, *opencl;
    const char *os, *cpu, *tool;
    int64_t schema;
    const char *detail, *command;
    double figure; // see figure.h
    const char *unit;
    int64_t operations;
    const char *model;
    int64_t device_part, compute_units, clock_mhz, memory_bytes, cache_bytes, host_threads;
    const char *failure; // see failure.h
    int64_t measured_mhz;
    double power_w;
    int64_t temperature_c;
    const char *link;
} result;

typedef struct {
    const char *name;
    cell_kind kind;
    size_t offset; // of the member of `result` with the same name
} column;

// In file order. New columns go at the end.
enum { SCHEMA_1_COLUMN_COUNT = 47, SCHEMA_2_COLUMN_COUNT = 57, COLUMN_COUNT = 62 };
extern const column COLUMNS[COLUMN_COUNT];

// The schema that has just so many columns, or 0.
int schema_of_width(size_t column_count);

// NULL when there is no such column. Letter case does not matter.
const column *column_named(const char *name);

// A record in which nothing applies.
result result_empty(void);

cell result_cell(const result *row, const column *which);

// The column called `name`, else the value of that name in `params`, decoded into `storage`, else
// an empty cell. `local` and `global` are a row's shapes as the options take them: 8x8, 64, auto.
// `size` is its `bytes`.
cell result_field(const result *row, const char *name, text *storage);
bool every_row_has_field(const char *name);

// Adds the name that a kernel's macro has in `params`: its own, or D.NAME where that means
// something else in a row.
void add_param_of_macro(text *out, const char *name);
// The other way. NULL for a name that is no macro's.
const char *macro_of_param(const char *param);

// Adds name=value to a `params` string, percent-encoding what would break it apart.
void params_add(text *params, const char *name, const char *value);

// Adds so many bytes of such a string, decoded.
void params_decode(text *out, const char *encoded, size_t length);

// Adds the decoded value of `name` to `value`. False when `params` has no such name.
bool params_find(const char *params, const char *name, text *value);

// Whether `notes` holds the word.
bool result_has_note(const result *row, const char *note);

fitted_columns result_planned(const result *row);

// Equal for rows of the same point: `benchmark` to `params`, less `device_index`, as planned.
uint64_t result_point_hash(const result *row);

// Equal for rows of the same device: host, bus (else index), part and name.
uint64_t result_device_hash(const result *row);
