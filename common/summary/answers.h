// What a benchmark's rows mean, declared once for the end of a run, the summary, the pictures and
// the report. bench/answers/NAME.c may define `const answers NAME_answers`, and calls no OpenCL.
// In it, a query that names no benchmark is of that benchmark, and each list ends with {0}.
#pragma once

#include "summary/findings.h"

// Lines that close a run. `add` adds nothing when nothing matches.
typedef struct answer {
    void (*add)(const struct answer *self, const findings *found, text *out);
    const char *title;
    query rows, against;
} answer;

// The best match, its shape, and how far the driver's own local size is behind.
void answer_best(const answer *self, const findings *found, text *out);
// The same for each variant, under its own name; for a user's kernel, for each problem.
void answer_each(const answer *self, const findings *found, text *out);
// The size from which `rows` stay ahead of `against`.
void answer_break_even(const answer *self, const findings *found, text *out);
// Where the cache levels end, from the time of a load over the size.
void answer_cache_levels(const answer *self, const findings *found, text *out);

// answer_each, at whatever size is best.
extern const answer PEAK_OF_EACH[];

// What the roofline draws of a line.
typedef enum { NO_ROOF, ROOF_OF_ARITHMETIC, ROOF_OF_MEMORY, ROOF_OF_CACHE } roof;

// A line of `clsweep summary`. Of several with one name, the first that has a row is shown.
typedef struct {
    const char *name;
    int place; // lines are sorted by it
    query rows;
    struct {
        const char *label;
        query rows;
    } besides[2];          // lesser figures, for the detail
    const char *remark;    // for the detail
    bool has_cache_levels; // its rows are the time of a load over the size
    bool crosses_bus;      // no cache of the device helps it, and the host's wait is part of it
    roof roof;
} summary_line;

// A line of the summary that has words in place of a figure, and follows those that have one.
typedef struct {
    const char *name;
    // Adds a word or two, and what is worth knowing beside them; or nothing.
    void (*describe)(const findings *found, text *words, text *detail);
} summary_fact;

typedef struct {
    const answer *closing; // NULL: answer_each
    const summary_line *lines;
    summary_fact fact;    // optional
    bool size_is_derived; // nobody chose it, so answers do not name it

    // Without these, it gets curves from two sizes on, and heat maps from three local sizes on.
    bool is_tuned;            // swept to find a shape: heat maps from two shapes on
    bool is_searched;         // pictures of its tuning from a few tries on, and not only from many
    bool always_curves;       // of one size too
    bool size_is_working_set; // its curves show where the cache levels end
    const answer *races;      // curves of time instead, with the host's and each break-even size
    const answer *pattern_bars; // one: bars by pattern width, and a line for the best of `against`
} answers;

typedef struct {
    const char *benchmark;
    const answers *declared;
} benchmark_answers;

// One entry for each file of bench/answers, written by the build.
extern const benchmark_answers DECLARED_ANSWERS[];

// Never NULL.
const answers *answers_of(const char *benchmark);

// The query as it is meant in that benchmark's file.
query query_of(query declared, const char *benchmark);

// Adds the lines that answer the user's question about one device and one benchmark.
void answers_add_closing(const findings *found, const char *benchmark, text *out);

typedef struct {
    int64_t from_bytes; // the size from which it stays ahead, or 0
    int64_t last_bytes; // the largest size that both have, or 0
    double last_ratio;  // of their speeds there
} break_even;

break_even break_even_of(const findings *found, query rows, query against);
