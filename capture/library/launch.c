#include "library/launch.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "library/contents.h"
#include "library/timing.h"

// Recording a launch waits for the device. Meanwhile no other thread may launch a kernel, which
// could change its memory, or make a user event, which could keep it waiting for ever. This is the
// one lock that is held across the driver's calls, and the driver's own threads never take it.
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int64_t unset_user_events;
static _Thread_local int callback_depth;

static bool take_turn(void) {
    return board->keeps_contents && callback_depth == 0 && pthread_mutex_lock(&turn) == 0;
}

static void end_turn(bool taken) {
    if (taken) {
        pthread_mutex_unlock(&turn);
    }
}

static void announce(const launch *l, uint64_t identity) {
    sighting first = {
        .slot = l->slot, .identity = identity, .shape = l->shape, .device = l->on->described};
    memcpy(first.kernel, l->of->name, sizeof first.kernel);
    for (size_t i = 0; i < l->of->count; i++) {
        first.largest_bytes = MAX(first.largest_bytes, l->of->arguments[i].memory_bytes);
    }
    conversation talk = link_open();
    link_ask(&talk, PART_SIGHTING, &first, sizeof first);
    link_close(&talk);
}

// Launches are the same one if their programs, kernels, shapes, sizes of memory and devices are.
// Values and offsets do not count, since they change with every frame or step. NULL when the
// scoreboard is full.
static tally *find_tally(launch *l) {
    uint64_t identity = mix_bytes(l->of->key, &l->shape, offsetof(launch_shape, offset));
    for (size_t i = 0; i < l->of->count; i++) {
        const given_argument *const a = &l->of->arguments[i];
        identity =
            mix_word(identity, a->how == GIVEN_SIZE_ALONE ? a->bytes : (size_t)a->memory_bytes);
    }
    const uint64_t key = mix_word(identity, l->on->device_key) | 1;
    for (size_t slot = key / 2 % TALLY_SLOTS;; slot = (slot + 1) % TALLY_SLOTS) {
        uint64_t found = board->keys[slot];
        l->slot = (int64_t)slot;
        if (found == 0 && board->distinct >= MOST_DISTINCT) {
            board->unlisted++;
            return NULL;
        }
        if (found == 0 && atomic_compare_exchange_strong(&board->keys[slot], &found, key)) {
            board->distinct++;
            announce(l, identity);
            found = key;
        }
        if (found == key) {
            return &board->tallies[slot];
        }
    }
}

// False for a launch that the driver is to refuse or to ignore.
static bool look_up(launch *l) {
    l->of = handle_find(l->kernel, NOTED_KERNEL);
    l->on = queue_find(l->queue);
    bool valid = l->of && l->on && l->global && l->dimensions >= 1 && l->dimensions <= 3 &&
                 (l->waits > 0) == (l->wait_list != NULL);
    l->shape.dimensions = l->dimensions;
    for (cl_uint d = 0; valid && d < l->dimensions; d++) {
        l->shape.global[d] = (int64_t)l->global[d];
        l->shape.local[d] = l->local ? (int64_t)l->local[d] : 0;
        l->shape.offset[d] = l->offset ? (int64_t)l->offset[d] : 0;
        valid = l->global[d] > 0;
    }
    return valid;
}

static bool is_due(tally *t, int64_t number) {
    uint32_t wanted = CONTENTS_WANTED;
    if (t->contents != wanted || number < board->skipped_launches) {
        return false;
    }
    const obstacle found = callback_depth > 0      ? OBSTACLE_CALLBACK
                           : unset_user_events > 0 ? OBSTACLE_USER_EVENT
                                                   : OBSTACLE_NONE;
    t->obstacle = found;
    return found == OBSTACLE_NONE &&
           atomic_compare_exchange_strong(&t->contents, &wanted, CONTENTS_TAKEN);
}

static cl_int enqueue(const launch *l, cl_event *event) {
    return l->is_task ? PASS(clEnqueueTask, l->queue, l->kernel, l->waits, l->wait_list, event)
                      : PASS(clEnqueueNDRangeKernel, l->queue, l->kernel, l->dimensions, l->offset,
                             l->global, l->local, l->waits, l->wait_list, event);
}

static cl_int watch(const launch *l, tally *t) {
    const int64_t number = t->launches++;
    board->latest_slot = l->slot;
    recording *const r = is_due(t, number) ? contents_before(l) : NULL;
    const timed_launch timed = timing_begin(t, number);
    cl_event own = NULL;
    cl_event *const event = l->event ? l->event : r || timed.place != ABSENT ? &own : NULL;
    const cl_int code = enqueue(l, event);
    if (r) {
        contents_after(r, code, code == CL_SUCCESS ? *event : NULL);
    }
    if (code != CL_SUCCESS) {
        t->error = code;
    } else if (timed.place != ABSENT && *event) {
        if (!own) {
            below(*event)->clRetainEvent(*event);
        }
        timing_follow(timed, *event);
    } else if (own) {
        below(own)->clReleaseEvent(own);
    }
    return code;
}

static cl_int make(launch *l) {
    const bool has_turn = take_turn();
    tally *const t = look_up(l) ? find_tally(l) : NULL;
    const cl_int code = t ? watch(l, t) : enqueue(l, l->event);
    end_turn(has_turn);
    return code;
}

static cl_int launch_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                           const size_t *offset, const size_t *global, const size_t *local,
                           cl_uint waits, const cl_event *wait_list, cl_event *event) {
    return make(&(launch){.queue = queue,
                          .kernel = kernel,
                          .dimensions = dimensions,
                          .offset = offset,
                          .global = global,
                          .local = local,
                          .waits = waits,
                          .wait_list = wait_list,
                          .event = event});
}

static cl_int launch_task(cl_command_queue queue, cl_kernel kernel, cl_uint waits,
                          const cl_event *wait_list, cl_event *event) {
    static const size_t ONE = 1;
    return make(&(launch){.queue = queue,
                          .kernel = kernel,
                          .is_task = true,
                          .dimensions = 1,
                          .global = &ONE,
                          .local = &ONE,
                          .waits = waits,
                          .wait_list = wait_list,
                          .event = event});
}

static cl_event create_user_event(cl_context context, cl_int *code) {
    const bool has_turn = take_turn();
    cl_event event = PASS(clCreateUserEvent, context, code);
    unset_user_events += event != NULL;
    end_turn(has_turn);
    return event;
}

static cl_int set_user_event(cl_event event, cl_int status) {
    const cl_int code = PASS(clSetUserEventStatus, event, status);
    unset_user_events -= code == CL_SUCCESS;
    return code;
}

typedef void(CL_CALLBACK *event_callback)(cl_event, cl_int, void *);

typedef struct {
    event_callback function;
    void *context;
} callback;

static void CL_CALLBACK call_back(cl_event event, cl_int status, void *context) {
    const callback own = *(callback *)context;
    free(context);
    callback_depth++;
    own.function(event, status, own.context);
    callback_depth--;
}

static cl_int set_callback(cl_event event, cl_int status, event_callback function, void *context) {
    callback *const wrapped = function ? malloc(sizeof *wrapped) : NULL;
    if (!wrapped) {
        return PASS(clSetEventCallback, event, status, function, context);
    }
    *wrapped = (callback){.function = function, .context = context};
    const cl_int code = PASS(clSetEventCallback, event, status, call_back, wrapped);
    if (code != CL_SUCCESS) {
        free(wrapped);
    }
    return code;
}

void launch_install(cl_icd_dispatch *hooks) {
    hooks->clEnqueueNDRangeKernel = launch_range;
    hooks->clEnqueueTask = launch_task;
    if (board->keeps_contents) {
        hooks->clCreateUserEvent = create_user_event;
        hooks->clSetUserEventStatus = set_user_event;
        hooks->clSetEventCallback = set_callback;
    }
}
