// What measuring one point yields, as plain data that can cross from a worker to the supervisor.
#pragma once

#include "record/failure.h"
#include "record/readings.h"

// In the order of NOTE_NAMES.
typedef enum {
    NOTE_CACHE_SIZED = 1 << 0,
    NOTE_ZERO_COPY = 1 << 1,
    NOTE_NOISY = 1 << 2,
    NOTE_TOO_SHORT = 1 << 3,
    NOTE_BAD_EVENT_CLOCK = 1 << 4,
    NOTE_LOOPED = 1 << 5,
    NOTE_SPLIT = 1 << 6,
    NOTE_UNVERIFIED = 1 << 7,
    NOTE_PARTIAL = 1 << 8,
    NOTE_ALL_NAN = 1 << 9,
    NOTE_FALLBACK = 1 << 10,
    NOTE_THROTTLED = 1 << 11,
} note_flag;
enum { NOTE_COUNT = 12 };
extern const char *const NOTE_NAMES[NOTE_COUNT];

// One run. Event times are ABSENT when the stamps cannot be trusted.
typedef struct {
    int64_t wall_ns, event_ns, queued_ns;
} sample;

typedef struct {
    int64_t median_ns, ci_low_ns, ci_high_ns, min_ns, p95_ns, mean_ns, stddev_ns, samples;
} statistics;

enum { DETAIL_BYTES = 600, RERUN_BYTES = 2000, FOUND_BYTES = 400 };

// The figures hold only when the status is ok.
typedef struct {
    uint32_t status;      // row_status, which follows from the kind
    uint32_t kind;        // failure_kind
    uint32_t notes;       // note_flag
    uint32_t by_events;   // else by the host's clock
    uint32_t nothing_ran; // the kernel or its arguments were refused, which harms no later point
    readings sensors;
    statistics time;
    int64_t wall_ns, queued_ns, first_ns, build_ns, bytes_moved;
    int64_t runs; // of a failure: up to the one that failed, or 0 if it came before or after them
    char detail[DETAIL_BYTES];
    uint32_t testimony;      // for the referee of its sweep (sweep/referee.h)
    char rerun[RERUN_BYTES]; // what the point's command also needs, to fail again when run alone
    char found[FOUND_BYTES]; // params that the point found out (variant.explore)
} outcome;

// An outcome that is not ok.
outcome outcome_failed(failure_kind kind, const char *format, ...) PRINTF_LIKE(2);

// Puts more words in front of a failure's detail.
void outcome_preface(outcome *failed, const char *format, ...) PRINTF_LIKE(2);

// Puts the outcome into its columns. `row` borrows from `measured` and from `notes`.
void outcome_describe(const outcome *measured, result *row, text *notes);

typedef enum {
    PHASE_START,
    PHASE_CLOCK,
    PHASE_SETUP,
    PHASE_BUILD,
    PHASE_WARM_UP,
    PHASE_SAMPLE,
    PHASE_VERIFY,
    PHASE_RELEASE,
    PHASE_KEEP,
    PHASE_LIST,
    PHASE_COUNT
} phase;
extern const char *const PHASE_NAMES[PHASE_COUNT]; // each completes "while ..."

// Whoever wants to hear how measuring goes.
typedef struct {
    void (*progress)(void *context, phase now);    // also between the steps of one phase
    void (*say)(void *context, const char *lines); // for standard error
    void (*samples)(void *context, const sample *samples, size_t count); // optional
    void *context;
} observer;
