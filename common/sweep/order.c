#include "sweep/order.h"

#include <stdlib.h>

static int64_t common_divisor(int64_t a, int64_t b) {
    while (b != 0) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

int64_t sweep_order(const sweep *s, int64_t repeat, int64_t position) {
    if (repeat == 1) {
        return position;
    }
    // Any stride that shares no factor with the count visits every index once, and needs no table.
    // Each repeat also starts one index later, so no two in a row have the same order.
    int64_t stride = (int64_t)(hash_bytes(0, &repeat, sizeof repeat) % (uint64_t)s->count);
    while (common_divisor(stride, s->count) != 1) {
        stride++;
    }
    return (repeat - 1 + position * stride) % s->count;
}

typedef struct {
    strategy base;
    const sweep *sweeps;
    size_t count, current;
    int64_t repeat, position;
} walk;

static bool next_point(strategy *self, choice *out) {
    walk *const w = (walk *)self;
    for (; w->current < w->count; w->current++, w->position = 0) {
        const sweep *const s = &w->sweeps[w->current];
        while (w->position < s->count) {
            if (!sweep_goes_on(s, w->position)) {
                return false;
            }
            *out = (choice){w->current, sweep_order(s, w->repeat, w->position++), w->repeat};
            if (sweep_admits(s, out->index)) {
                return true;
            }
        }
    }
    return false;
}

static void close_walk(strategy *self) {
    free(self);
}

strategy *every_point(const sweep *sweeps, size_t count, int64_t repeat) {
    walk *const w = allocate(1, sizeof *w);
    *w = (walk){{next_point, NULL, close_walk}, sweeps, count, .repeat = repeat};
    return &w->base;
}
