#include "run/builders.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// About how long a builder takes to open its context, in which nothing is timed.
#define START_NS (500 * MILLISECOND)
// Of a GPU's memory, a builder keeps no more than this between its points.
#define MOST_KEPT_BYTES (256 * MIB)
#define POLL_NS (2 * MILLISECOND)
enum { MOST_BY_DEFAULT = 16, FEWEST_WORTHWHILE = 3 };

static size_t wanted_count(const settings *s, bool on_processor) {
    // Beside a GPU, some processors stay free for the point that is being timed and checked.
    const int64_t processors = os_processor_count();
    const int64_t usable = on_processor ? processors : processors - processors / 4;
    // The suite's figures are for comparing, so it is measured in the same way on every host.
    const int64_t by_default = s->is_suite ? 1 : MIN(usable, MOST_BY_DEFAULT);
    const int64_t wanted = s->build_jobs > 0 ? s->build_jobs : by_default;
    return wanted < 2 || s->in_process ? 0 : (size_t)wanted;
}

void builders_open(builders *b, const settings *s, const worker_link *model) {
    const device_info *const device = &model->work.device;
    const bool on_processor = device_is_processor(device);
    const size_t count = wanted_count(s, on_processor);
    *b = (builders){
        .items = allocate(count, sizeof *b->items),
        .count = count,
        .limit = count,
        .at_work = count > 0 && s->build_jobs > 0,
        .needs_host = on_processor || (device->traits & TRAIT_HOST_MEMORY),
        .host_bytes = os_available_memory_bytes(),
        .opened_ns = os_now_ns(),
    };
    if (!b->needs_host && !getenv("OMP_NUM_THREADS")) {
        // Threads that check an output would otherwise wait for each other behind the compilers.
        char setting[48];
        snprintf(setting, sizeof setting, "OMP_NUM_THREADS=%" PRId64,
                 MAX(1, os_processor_count() - (int64_t)count));
        string_list_add(&b->environment, setting);
    }
    for (size_t i = 0; i < model->launch.environment->count; i++) {
        string_list_add(&b->environment, model->launch.environment->items[i]);
    }
    for (size_t i = 0; i < count; i++) {
        worker_link *const link = &b->items[i].link;
        *link = *model;
        link->launch.environment = &b->environment;
        link->spare = NULL;
        link->work.most_kept_bytes = on_processor ? 0 : MOST_KEPT_BYTES;
    }
}

// Ends the builders that are beyond the limit.
static void dismiss_surplus(builders *b) {
    for (size_t i = b->limit; i < b->count; i++) {
        link_dismiss(&b->items[i].link);
    }
    for (size_t i = b->limit; i < b->count; i++) {
        link_stop(&b->items[i].link);
    }
}

void builders_dismiss(builders *b) {
    b->limit = 0;
    dismiss_surplus(b);
}

void builders_close(builders *b) {
    builders_dismiss(b);
    string_list_free(&b->environment);
    free(b->items);
}

static builder *find_idle(const builders *b) {
    for (size_t i = 0; b->at_work && i < b->limit; i++) {
        if (b->items[i].claims == 0) {
            return &b->items[i];
        }
    }
    return NULL;
}

// Whether nothing may compile while a point is timed.
static bool must_pause(const builders *b) {
    return b->needs_host || !b->has_events;
}

bool builders_want(const builders *b, bool running) {
    // Builders that pause work in batches, so that they all compile at one time.
    return find_idle(b) && !(must_pause(b) && running);
}

// Together they get half of the host and a quarter of a GPU, so that they never crowd out a point.
static int64_t count_that_fits(const builders *b, const plan *planned) {
    const int64_t on_host = b->host_bytes / 2 / saturating_sum(planned->host_bytes, COMPILER_BYTES);
    if (device_is_processor(planned->device)) {
        return on_host;
    }
    const int64_t share = planned->device->memory_bytes / 4;
    const int64_t each = CONTEXT_BYTES + MIN(planned->device_bytes, MOST_KEPT_BYTES);
    return planned->device_bytes > share ? 0 : MIN(on_host, share / each);
}

builder *builders_assign(builders *b, const plan *planned, request r) {
    const int64_t room = b->at_work ? count_that_fits(b, planned) : INT64_MAX;
    b->limit = room < 2 ? 0 : MIN(b->limit, (size_t)room);
    b->needs_host |= planned->host_timed;
    const uint64_t program = b->at_work && b->limit > 0 ? plan_program_hash(planned) : 0;
    // A processor's driver compiles again for each work-group size, so it gains from every point.
    const bool rehearses = device_is_processor(planned->device);
    for (size_t i = 0; program && !rehearses && i < b->limit; i++) {
        if (b->items[i].program == program && b->items[i].link.process.id != 0) {
            b->items[i].claims++;
            return &b->items[i];
        }
    }
    builder *const idle = program ? find_idle(b) : NULL;
    if (idle) {
        idle->program = program;
        idle->claims = 1;
        idle->preparing = true;
        r.kind = rehearses ? REQUEST_REHEARSE : REQUEST_BUILD;
        link_send(&idle->link, &r);
    }
    return idle;
}

// Opening a context runs commands on the device, so no point is timed beside that either.
static bool disturbs(const builders *b, const builder *one) {
    return one->preparing && !one->link.answered && (must_pause(b) || one->link.now == PHASE_START);
}

static void await_quiet(builders *b) {
    for (int64_t busy = (int64_t)b->limit; busy > 0 && !os_caught_signal();) {
        const int64_t sharing = must_pause(b) ? busy : 1;
        busy = 0;
        for (builder *one = b->items; WITHIN(one, b->items, b->limit); one++) {
            if (disturbs(b, one)) {
                link_listen(&one->link, POLL_NS, sharing);
                busy += disturbs(b, one);
            }
        }
    }
}

// A device may allow only one context, or only so many. That is no fault of a point's.
static void do_without(builders *b, const worker_link *refused, const char *why) {
    text line = {0};
    text_printf(&line, "Each point compiles in its turn, since a builder could not start: %s\n",
                why);
    refused->on_lines(refused->context, line.bytes);
    text_free(&line);
    builders_dismiss(b);
}

worker_link *builders_await(builders *b, builder *assigned, outcome *early) {
    dismiss_surplus(b);
    await_quiet(b);
    if (!assigned || assigned >= b->items + b->limit) {
        return NULL;
    }
    assigned->claims--;
    outcome prepared = {0};
    if (assigned->preparing) {
        assigned->preparing = false;
        link_collect(&assigned->link, &prepared);
    }
    if (!status_is_failure((row_status)prepared.status)) {
        return &assigned->link;
    }
    if (assigned->link.now == PHASE_START) {
        do_without(b, &assigned->link, prepared.detail);
        return NULL;
    }
    *early = prepared;
    return &assigned->link;
}

void builders_observe(builders *b, const plan *planned, const outcome *measured, int64_t left) {
    if (b->limit == 0 || measured->status != STATUS_OK) {
        return;
    }
    b->needs_host |= !measured->by_events;
    b->has_events |= measured->by_events != 0;
    if (b->at_work) {
        return;
    }
    const uint64_t program = plan_program_hash(planned);
    b->points++;
    b->compiling_ns += program != b->last_program ? MAX(measured->build_ns, 0) : 0;
    b->last_program = program;
    if (program && device_is_processor(planned->device)) {
        b->compiling_ns += MAX(measured->first_ns - measured->wall_ns, 0);
    }
    // With n builders, the compiling that is left costs left_ns / n + n * START_NS. That is least
    // at this n.
    const double left_ns = (double)b->compiling_ns / (double)b->points * (double)MAX(left, 0);
    const size_t best = (size_t)sqrt(left_ns / (double)START_NS);
    if (best >= FEWEST_WORTHWHILE && b->compiling_ns > SECOND &&
        b->compiling_ns > (os_now_ns() - b->opened_ns) / 3) {
        b->limit = MIN(b->limit, best);
        b->at_work = true;
    }
}
