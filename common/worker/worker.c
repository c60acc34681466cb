#include "worker/worker.h"

#include <stdlib.h>
#include <string.h>

#include "measure/measurement.h"
#include "measure/preparation.h"
#include "opencl/discover.h"
#include "opencl/session.h"
#include "os/os.h"
#include "sweep/fitter.h"

// The samples of a point that has been visited and not yet measured.
typedef struct {
    uint64_t point_hash;
    harvest taken;
} kept_samples;

struct worker {
    const assignment *work;
    const benchmark *const *benchmarks;
    message_sink deliver;
    void *context;
    session session;
    uint32_t reported_phase;
    int64_t reported_ns;
    kept_samples kept[MOST_WAITING_POINTS];
    size_t kept_count;

    bool keeping; // the point below is still set up
    plan planned;
    harvest taken;
    measurement measuring;
    outcome measured;
};

static void tell(const worker *w, message_kind kind, const void *body, size_t length) {
    message m;
    const size_t bytes = message_make(&m, kind, body, length);
    w->deliver(w->context, &m, bytes);
}

// Each message wakes the supervisor, which would disturb short samples.
static void tell_progress(void *context, phase now) {
    worker *const w = context;
    const int64_t now_ns = os_now_ns();
    if (now != w->reported_phase || now_ns - w->reported_ns >= PROGRESS_INTERVAL_NS) {
        w->reported_phase = now;
        w->reported_ns = now_ns;
        tell(w, MESSAGE_PROGRESS, &w->reported_phase, sizeof w->reported_phase);
    }
}

static void tell_lines(void *context, const char *lines) {
    char piece[MESSAGE_TEXT_BYTES];
    while (*lines) {
        const size_t length = strnlen(lines, sizeof piece - 1);
        memcpy(piece, lines, length);
        piece[length] = '\0';
        tell(context, MESSAGE_SAY, piece, length + 1);
        lines += length;
    }
}

static void tell_samples(void *context, const sample *samples, size_t count) {
    for (size_t at = 0; at < count; at += MESSAGE_SAMPLE_COUNT) {
        tell(context, MESSAGE_SAMPLES, samples + at,
             MIN(count - at, MESSAGE_SAMPLE_COUNT) * sizeof *samples);
    }
}

static void tell_platform(void *context, const char *name) {
    tell(context, MESSAGE_PLATFORM, name, strlen(name) + 1);
}

static void tell_device(void *context, const device_info *found) {
    tell(context, MESSAGE_DEVICE, found, sizeof *found);
}

worker *worker_open(const assignment *work, const benchmark *const *benchmarks,
                    message_sink deliver, void *context) {
    worker *const w = allocate(1, sizeof *w);
    *w = (worker){.work = work, .benchmarks = benchmarks, .deliver = deliver, .context = context};
    w->session.device = &work->device;
    w->session.observer =
        (observer){tell_progress, tell_lines, work->wants_samples ? tell_samples : NULL, w};
    return w;
}

static void release_buffers(worker *w) {
    scope *const s = &w->measuring.t.cl;
    buffers_release_idle(s);
    w->measured = scope_ok(s) ? w->measured : s->failure;
}

static void end_point(worker *w) {
    w->measured = measurement_end(&w->measuring, &w->measured);
    const int64_t most_bytes = w->work->most_kept_bytes;
    if (most_bytes > 0 && w->planned.device_bytes > most_bytes && w->measured.status == STATUS_OK) {
        release_buffers(w);
    }
    plan_free(&w->planned);
    w->keeping = false;
}

static uint64_t hash_of(const request *r) {
    return hash_bytes(hash_bytes(0, &r->benchmark, sizeof r->benchmark), &r->p, sizeof r->p);
}

static void take_up(worker *w, const request *r) {
    free(w->taken.samples);
    w->taken = (harvest){0};
    const uint64_t hash = hash_of(r);
    for (kept_samples *k = w->kept; WITHIN(k, w->kept, w->kept_count); k++) {
        if (k->point_hash == hash) {
            w->taken = k->taken;
            *k = w->kept[--w->kept_count];
            break;
        }
    }
}

static plan plan_asked(const worker *w, const request *r) {
    plan planned = plan_of(w->benchmarks[r->benchmark], &w->work->device, w->work->quick, &r->p);
    planned.index = r->index;
    return planned;
}

// The supervisor hears of a fit before it runs, so that a crash gets the right row too.
static void tell_fit(const worker *w, fitting fit) {
    if (fitting_changes(fit)) {
        tell(w, MESSAGE_FIT, &fit, sizeof fit);
    }
}

// Noise only adds time, and a first run may also compile.
static int64_t time_for_fitting(measurement *m) {
    const int64_t first_ns = measurement_probe(m);
    const int64_t second_ns = measurement_probe(m);
    return MIN(first_ns, second_ns);
}

// Sets the point up with the fitter's next fit. True if another must follow.
static bool try_fit(worker *w, const request *r, fitter *f) {
    measurement *const m = &w->measuring;
    w->planned = plan_fit(f->planned, f->fit);
    tell_fit(w, f->fit);
    // The last point's large buffers may well serve this one, and are slow to fill again.
    const bool is_first_try = !f->fit.settled && f->fit.bytes > 0 && f->first_ns == 0;
    buffers_spare(&w->session, is_first_try ? 2 * f->fit.bytes : INT64_MAX);
    measurement_begin(m, &w->session, &w->planned, &r->rule, &w->taken);
    buffers_spare(&w->session, INT64_MAX);
    const int64_t run_ns = f->fit.settled ? 0 : time_for_fitting(m);
    if (!scope_ok(&m->t.cl)) {
        return m->t.cl.failure.status == STATUS_SKIPPED &&
               fitter_limit_group(f, (int64_t)m->t.kernel.group_limit);
    }
    if (f->fit.settled) {
        return false;
    }
    const bool moved = fitter_observe(f, run_ns);
    if (!moved) {
        tell_fit(w, f->fit);
    }
    return moved;
}

// False if the point failed in between two fits, and is therefore not set up.
static bool begin_point(worker *w, const request *r) {
    take_up(w, r);
    plan planned = plan_asked(w, r);
    // Work that is done for its effect must be done as planned.
    fitter f = fitter_open(&planned, r->rule.cold ? (fitting){.settled = true} : r->fit);
    bool is_set_up = true;
    while (is_set_up && try_fit(w, r, &f)) {
        w->measured = measurement_end(&w->measuring, &(outcome){0});
        plan_free(&w->planned);
        free(w->taken.samples);
        w->taken = (harvest){0};
        is_set_up = !status_is_failure((row_status)w->measured.status);
    }
    plan_free(&planned);
    return is_set_up;
}

static int64_t time_a_run(void *context) {
    return measurement_probe(context);
}

static outcome finish_point(measurement *m) {
    text found = {0};
    if (m->steps->explore && scope_ok(&m->t.cl)) {
        m->steps->explore(&m->t, m->state, &(stopwatch){.time_run = time_a_run, .context = m},
                          &found);
    }
    outcome measured = measurement_finish(m);
    copy_line(measured.found, sizeof measured.found, text_string(&found));
    text_free(&found);
    return measured;
}

// A rehearsal is not timed, so it does the least work that the point may have.
static void prepare_point(worker *w, const request *r) {
    take_up(w, r);
    plan planned = plan_asked(w, r);
    plan least = plan_fit(&planned, fitter_open(&planned, r->fit).fit);
    w->measured = r->kind == REQUEST_BUILD
                      ? prepare_program(&w->session, &planned)
                      : prepare_by_rehearsal(&w->session, &least, &w->taken.first_ns);
    plan_free(&least);
    plan_free(&planned);
}

// Does a part of the point's work ahead of its measurement.
static void visit_point(worker *w, const request *r) {
    if (r->kind != REQUEST_VISIT) {
        prepare_point(w, r);
    } else if (begin_point(w, r)) {
        w->measured = measurement_visit(&w->measuring, r->round);
        end_point(w);
    }
    if (w->measured.status == STATUS_OK && w->kept_count < COUNT_OF(w->kept)) {
        w->kept[w->kept_count++] = (kept_samples){hash_of(r), w->taken};
        w->taken = (harvest){0};
    }
    if (w->measured.status == STATUS_OK && r->kind != REQUEST_VISIT) {
        tell(w, MESSAGE_DONE, "", 0);
    } else {
        tell(w, MESSAGE_OUTCOME, &w->measured, sizeof w->measured);
    }
}

void worker_serve(worker *w, const request *r) {
    w->reported_phase = PHASE_COUNT;
    if (r->kind == REQUEST_LIST) {
        discover_devices(&(discovery){tell_platform, tell_device, tell_lines, w});
        tell(w, MESSAGE_DONE, "", 0);
        return;
    }
    if (r->kind == REQUEST_VISIT || r->kind == REQUEST_BUILD || r->kind == REQUEST_REHEARSE) {
        visit_point(w, r);
        return;
    }
    if (r->kind == REQUEST_RELEASE) {
        measurement_recheck(&w->measuring);
        end_point(w);
        release_buffers(w);
    } else if (begin_point(w, r)) {
        w->measured = finish_point(&w->measuring);
        w->keeping = r->kind == REQUEST_KEEP && w->measured.status == STATUS_OK;
        if (!w->keeping) {
            end_point(w);
        }
    }
    tell(w, MESSAGE_OUTCOME, &w->measured, sizeof w->measured);
}

void worker_close(worker *w) {
    if (w->keeping) {
        end_point(w);
    }
    session_close(&w->session);
    for (size_t i = 0; i < w->kept_count; i++) {
        free(w->kept[i].taken.samples);
    }
    free(w->taken.samples);
    free(w);
}
