#include "tune/watch.h"

#include <inttypes.h>
#include <string.h>

static span span_of(const spot *one, const binding *b, buffer *in, size_t index) {
    const int64_t bytes = b->arguments[index].type.scalar->bytes;
    return (span){in, one->index * bytes, bytes};
}

static void await_all(scope *s, cl_event *events, size_t count) {
    for (size_t i = count; i-- > 0;) { // the queue is in order, so only the first wait takes time
        scope_await(s, &events[i]);
    }
}

void watch_choose(watch *out, const binding *b, trial *t, size_t index, const snapshot *found,
                  const snapshot *right) {
    const int64_t last = snapshot_find_written(found, MIN(found->count, right->count) - 1, -1);
    const int64_t first = snapshot_find_written(found, 0, 1);
    cl_event events[SPOT_CHOICES] = {0};
    for (int64_t at = first - (first != ABSENT), i = 0; last != ABSENT && at < last; i++) {
        // An odd step falls on other lanes and other work-items of a group each time.
        const int64_t even_share =
            i == SPOT_CHOICES - 1 ? last : first + i * (((last - first) / SPOT_CHOICES) | 1);
        at = snapshot_find_written(found, MIN(MAX(at + 1, even_share), last), 1);
        spot *const one = &out->choices[out->count++];
        one->index = at;
        scalar_store(right->type, snapshot_at(right, at), one->after);
        scalar_store(right->type, ~snapshot_at(right, at), one->before);
        if (b->slots[index].original) {
            enqueue_read(&t->cl, 0, span_of(one, b, b->slots[index].original, index), one->before,
                         &events[i]);
        }
    }
    await_all(&t->cl, events, SPOT_CHOICES);
}

// Both ends, which a launch that is cut short misses, and others in turn.
static spot *spot_at(watch *self, size_t position) {
    return &self->choices[position == 0 || self->count <= SPOTS_A_RUN ? position
                          : position == 1
                              ? self->count - 1
                              : (self->turn + position * self->count / 2) % self->count];
}

// Reads this turn's spots. A read that is dropped leaves `seen`
// as it would be at the other time.
static void read_spots(watch *self, const binding *b, trial *t, size_t index, bool after) {
    cl_event events[SPOTS_A_RUN] = {0};
    for (size_t i = 0; i < MIN(self->count, SPOTS_A_RUN); i++) {
        spot *const one = spot_at(self, i);
        memcpy(one->seen, after ? one->before : one->after, sizeof one->seen);
    }
    for (size_t i = 0; i < MIN(self->count, SPOTS_A_RUN); i++) {
        spot *const one = spot_at(self, i);
        enqueue_read(&t->cl, 0, span_of(one, b, b->slots[index].memory, index), one->seen,
                     &events[i]);
    }
    await_all(&t->cl, events, SPOTS_A_RUN);
}

void watch_prepare(watch *self, const binding *b, trial *t, size_t index) {
    const argument *const a = &b->arguments[index];
    self->turn++;
    if (!argument_is_restored(a)) {
        cl_event events[SPOTS_A_RUN] = {0};
        for (size_t i = 0; i < MIN(self->count, SPOTS_A_RUN); i++) {
            const spot *const one = spot_at(self, i);
            enqueue_write(&t->cl, 0, span_of(one, b, b->slots[index].memory, index), one->before,
                          &events[i]);
        }
        await_all(&t->cl, events, SPOTS_A_RUN);
        binding_send_image(b, t, index);
    }
    read_spots(self, b, t, index, false);
    for (size_t i = 0; i < MIN(self->count, SPOTS_A_RUN); i++) {
        const spot *const one = spot_at(self, i);
        if (memcmp(one->seen, one->before, (size_t)a->type.scalar->bytes) != 0) {
            scope_fail(&t->cl, FAILURE_MISMATCH,
                       "%.200s could not be reset before a sample (element %" PRId64 ")", a->typed,
                       one->index);
        }
    }
}

const spot *watch_check(watch *self, const binding *b, trial *t, size_t index) {
    const scalar_type *const type = b->arguments[index].type.scalar;
    binding_fetch_image(b, t, index);
    read_spots(self, b, t, index, true);
    for (size_t i = 0; i < MIN(self->count, SPOTS_A_RUN); i++) {
        const spot *const one = spot_at(self, i);
        const uint64_t seen = scalar_load(type, one->seen);
        // A change may be smaller than the tolerance, and must still be there.
        if (seen == scalar_load(type, one->before) ||
            !scalar_is_close(type, scalar_load(type, one->after), seen, b->program->tolerance)) {
            return one;
        }
    }
    return NULL;
}
