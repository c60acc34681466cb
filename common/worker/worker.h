// The side that calls OpenCL. It serves one request at a time and answers in messages.
#pragma once

#include "measure/sampling.h"
#include "sweep/sweep.h"
#include "worker/message.h"

// What a worker is started with. It sees the supervisor's memory as of that moment.
typedef struct {
    const sweep *sweeps; // all on one device; none for listing
    sampling rule;
    bool wants_samples;
} assignment;

typedef enum {
    REQUEST_LIST,    // answered by platforms and devices, then MESSAGE_DONE
    REQUEST_VISIT,   // keeps some samples of a point: MESSAGE_DONE, or the outcome of a failure
    REQUEST_MEASURE, // answered by an outcome, which includes the samples of this worker's visits
    REQUEST_RELEASE, // of a held point: answered by the outcome of checking it again
} request_kind;

typedef struct {
    int64_t kind;
    int64_t sweep, index;
    int64_t round; // of a visit
} request;

// At most this many points may have been visited and not yet measured.
enum { MOST_WAITING_POINTS = 512 };

// A step that ends sooner than this after a progress message sends none.
#define PROGRESS_INTERVAL_NS (100 * MILLISECOND)

typedef void (*message_sink)(void *context, const message *m, size_t bytes);

typedef struct worker worker;

worker *worker_open(const assignment *work, message_sink deliver, void *context);
void worker_serve(worker *w, const request *r);
void worker_close(worker *w);
