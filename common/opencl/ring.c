#include "opencl/ring.h"

#include "patterns/pattern.h"

buffer *ring_buffer(scope *s) {
    session *const self = s->session;
    // A scope that had already failed leaves a ring with no memory.
    if (!self->ring || !self->ring->memory) {
        buffer_destroy(s, self->ring);
        const int64_t room =
            MIN(self->device->memory_bytes / 16, self->device->max_buffer_bytes / 2);
        int64_t bytes = RING_BYTES;
        while (bytes > room && bytes > RING_SLOTS * LEAST_GUARD_BYTES) {
            bytes /= 2;
        }
        self->ring = buffer_create(s, MEMORY_PINNED, bytes, NULL);
    }
    return self->ring;
}

void ring_wipe(scope *s, int64_t bytes, uint8_t with) {
    const buffer *const ring = ring_buffer(s);
    const pattern wiped = pattern_repeating(&with, 1);
    if (scope_ok(s)) {
        pattern_write(&wiped, 0, MIN(bytes, ring->bytes), buffer_memory(ring));
    }
}

typedef struct {
    span all;
    int64_t piece_bytes, pieces;
    unsigned char *slots;
    cl_event events[RING_SLOTS];
} passage;

static passage passage_for(scope *s, span all) {
    const buffer *const ring = ring_buffer(s);
    // Enough pieces for the first and the last, which overlap nothing, to matter little.
    int64_t piece_bytes = ring->bytes / RING_SLOTS;
    while (piece_bytes > MIB && piece_bytes * 16 > all.bytes) {
        piece_bytes /= 2;
    }
    const int64_t pieces = (all.bytes + piece_bytes - 1) / piece_bytes;
    return (passage){all, piece_bytes, pieces, buffer_memory(ring), {0}};
}

static span piece_of(const passage *p, int64_t index) {
    const int64_t position = index * p->piece_bytes;
    return (span){p->all.buffer, p->all.offset + position,
                  MIN(p->piece_bytes, p->all.bytes - position)};
}

static void *slot_of(const passage *p, int64_t index) {
    return p->slots + index % RING_SLOTS * p->piece_bytes;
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
        CHECK(s, clFlush, session_queue(s, 0));
    }
    await_all(s, &p);
}

void ring_receive(scope *s, span from, const piece_handler *consumer) {
    passage p = passage_for(s, from);
    for (int64_t i = 0, requested = 0; i < p.pieces && scope_ok(s); i++) {
        for (; requested < MIN(p.pieces, i + RING_SLOTS); requested++) {
            enqueue_read(s, 0, piece_of(&p, requested), slot_of(&p, requested),
                         &p.events[requested % RING_SLOTS]);
            CHECK(s, clFlush, session_queue(s, 0));
        }
        scope_await(s, &p.events[i % RING_SLOTS]);
        handle_piece(s, &p, i, consumer);
    }
    await_all(s, &p);
}
