// The side that calls OpenCL. It serves one request at a time and answers in messages.
#pragma once

#include "record/sampling.h"
#include "sweep/benchmark.h"
#include "worker/message.h"

// The first thing that a worker is told. The request's keepsake follows it.
typedef struct {
    device_info device; // unused for listing
    bool quick, wants_samples;
    int64_t most_kept_bytes; // unless 0, larger points leave no buffers for the next one
    size_t keepsake_bytes;
    int last_words; // a descriptor
} assignment;

typedef enum {
    REQUEST_LIST,    // answered by platforms and devices, then MESSAGE_DONE
    REQUEST_VISIT,   // keeps some samples of a point, and is answered by their outcome
    REQUEST_MEASURE, // answered by an outcome, which includes the samples of this worker's visits
    REQUEST_KEEP,    // the same, but a point that is ok stays set up
    REQUEST_RELEASE, // of a kept point: answered by the outcome of checking it again
    // For builders; see measure/preparation.h. Answered by MESSAGE_DONE, or by a failure.
    REQUEST_BUILD,
    REQUEST_REHEARSE,
    // Of a worker process, and not answered.
    REQUEST_ASSIGN, // another assignment follows, with no keepsake
    REQUEST_END,
} request_kind;

typedef struct {
    request_kind kind;
    size_t benchmark; // among those of the command line
    int64_t index;    // in its sweep
    point p;          // as the sweep has it, before planning
    fitting fit;      // as far as it is known; the link fills it in
    sampling rule;
    int64_t round; // of a visit
} request;

// At most this many points may have been visited and not yet measured.
enum { MOST_WAITING_POINTS = 512 };

// A step that ends sooner than this after a progress message sends none.
#define PROGRESS_INTERVAL_NS (100 * MILLISECOND)

typedef void (*message_sink)(void *context, const message *m, size_t bytes);

typedef struct worker worker;

// Borrows the assignment and the benchmarks.
worker *worker_open(const assignment *work, const benchmark *const *benchmarks,
                    message_sink deliver, void *context);
void worker_serve(worker *w, const request *r);
void worker_close(worker *w);

// ---- In a process of its own (process.c). Such a worker is the program started again, with the
// supervisor's command line.

// Whether this process is a worker. If so, `asked` gets the supervisor's keepsake.
bool worker_process_begin(sweep_request *asked);
// Serves requests until the supervisor has no more, and exits.
_Noreturn void worker_process_serve(const benchmark *const *benchmarks);
