#include "opencl/ring.h"

#include "patterns/pattern.h"

int64_t ring_most_bytes(const device_info *device) {
    int64_t bytes = RING_BYTES;
    while (bytes > device_roomy_bytes(device) / 3 && bytes > RING_SLOTS * LEAST_GUARD_BYTES) {
        bytes /= 2;
    }
    return bytes;
}

int64_t ring_piece_bytes(const device_info *device, int64_t bytes) {
    // Enough pieces for the first and the last, which overlap nothing, to matter little.
    int64_t piece_bytes = ring_most_bytes(device) / RING_SLOTS;
    while (piece_bytes > MIB && piece_bytes * 16 > bytes) {
        piece_bytes /= 2;
    }
    return piece_bytes;
}

unsigned char *ring_memory(scope *s, int64_t bytes) {
    session *const self = s->session;
    // A scope that failed while making the ring left it with no memory.
    if (scope_ok(s) && (!self->ring || !self->ring->memory || self->ring->bytes < bytes)) {
        int64_t rounded = LEAST_GUARD_BYTES;
        while (rounded < bytes) {
            rounded *= 2;
        }
        buffer_destroy(s, self->ring);
        self->ring = buffer_create(s, MEMORY_PINNED, rounded, NULL);
    }
    return scope_ok(s) ? buffer_memory(self->ring) : NULL;
}

typedef struct {
    span all;
    int64_t piece_bytes, pieces;
    unsigned char *slots;
    cl_event events[RING_SLOTS];
} passage;

static passage passage_for(scope *s, span all) {
    const int64_t piece_bytes = ring_piece_bytes(s->session->device, all.bytes);
    const int64_t pieces = (all.bytes + piece_bytes - 1) / piece_bytes;
    return (passage){all, piece_bytes, pieces,
                     ring_memory(s, MIN(all.bytes, RING_SLOTS * piece_bytes))};
}

static span piece_of(const passage *p, int64_t index) {
    const int64_t position = index * p->piece_bytes;
    return (span){p->all.buffer, p->all.offset + position,
                  MIN(p->piece_bytes, p->all.bytes - position)};
}

static void *slot_of(const passage *p, int64_t index) {
    return p->slots + index % RING_SLOTS * p->piece_bytes;
}

void ring_wipe(scope *s, int64_t bytes, uint8_t with) {
    const passage p = passage_for(s, (span){.bytes = bytes});
    if (p.slots) {
        fill_past_caches(p.slots, with, MIN(bytes, RING_SLOTS * p.piece_bytes));
    }
}

static void handle_piece(scope *s, const passage *p, int64_t index, const piece_handler *handler) {
    if (scope_ok(s)) {
        handler->handle(s, handler->context, index * p->piece_bytes, piece_of(p, index).bytes,
                        slot_of(p, index));
    }
    session_step(s->session);
}

static void await_all(scope *s, passage *p) {
    for (size_t i = 0; i < RING_SLOTS; i++) {
        scope_await(s, &p->events[i]);
    }
}

void ring_send(scope *s, span to, const piece_handler *producer) {
    trace_refuse(scope_trace(s), "ring_send");
    passage p = passage_for(s, to);
    for (int64_t i = 0; i < p.pieces && scope_ok(s); i++) {
        cl_event *const event = &p.events[i % RING_SLOTS];
        scope_await(s, event);
        if (i == 0 || !producer->uniform) {
            handle_piece(s, &p, i, producer);
        } else {
            session_step(s->session);
        }
        enqueue_write(s, 0, piece_of(&p, i), slot_of(&p, producer->uniform ? 0 : i), event);
        session_flush(s, 0);
    }
    await_all(s, &p);
}

void ring_receive(scope *s, span from, const piece_handler *consumer) {
    trace_refuse(scope_trace(s), "ring_receive");
    passage p = passage_for(s, from);
    for (int64_t i = 0, requested = 0; i < p.pieces && scope_ok(s); i++) {
        for (; requested < MIN(p.pieces, i + RING_SLOTS); requested++) {
            enqueue_read(s, 0, piece_of(&p, requested), slot_of(&p, requested),
                         &p.events[requested % RING_SLOTS]);
            session_flush(s, 0);
        }
        scope_await(s, &p.events[i % RING_SLOTS]);
        handle_piece(s, &p, i, consumer);
    }
    await_all(s, &p);
}
