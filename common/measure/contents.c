#include "measure/contents.h"

#include <inttypes.h>
#include <string.h>

#include "opencl/ring.h"

typedef struct {
    const pattern *data;
    const char *what;
    uint8_t poison;
} comparison;

static void write_piece(scope *s, void *context, int64_t position, int64_t bytes, void *memory) {
    (void)s;
    pattern_write(((const comparison *)context)->data, position, bytes, memory);
}

static void add_bytes(text *out, const unsigned char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        text_printf(out, " %02x", bytes[i]);
    }
}

static void check_piece(scope *s, void *context, int64_t position, int64_t bytes, void *memory) {
    const comparison *const c = context;
    const int64_t offset = pattern_mismatch(c->data, position, bytes, memory);
    if (offset == ABSENT) {
        return;
    }
    const unsigned char *const found = (const unsigned char *)memory + offset;
    const size_t shown = (size_t)MIN(4, bytes - offset);
    unsigned char expected[8];
    unsigned char poison[4];
    pattern_write(c->data, position + offset / 4 * 4, offset % 4 + (int64_t)shown, expected);
    memset(poison, c->poison, sizeof poison);
    text values = {0};
    add_bytes(&values, expected + offset % 4, shown);
    text_add(&values, ", found");
    add_bytes(&values, found, shown);
    scope_fail(s, STATUS_WRONG, "%s is wrong from offset %" PRId64 ": expected%s%s", c->what,
               position + offset, text_string(&values),
               memcmp(found, poison, shown) == 0 ? " (the poison: never written)" : "");
    text_free(&values);
}

// Hands the span to `handler` in pieces, so that a driver's copy of a mapping stays small and a
// long check still shows progress.
static void visit_in_place(scope *s, span all, cl_map_flags flags, const piece_handler *handler) {
    const bool on_host = memory_is_host_side(all.buffer->kind);
    for (int64_t position = 0; position < all.bytes && scope_ok(s); position += RING_BYTES) {
        const span piece = {all.buffer, all.offset + position,
                            MIN(RING_BYTES, all.bytes - position)};
        void *const memory =
            on_host ? buffer_memory(all.buffer) + piece.offset : buffer_map(s, piece, flags);
        if (memory) {
            handler->handle(s, handler->context, position, piece.bytes, memory);
        }
        if (!on_host) {
            buffer_unmap(s, all.buffer);
        }
        session_step(s->session);
    }
}

static void spread_by_copying(scope *s, span all, const piece_handler *writer) {
    const int64_t half = (all.bytes / 2 / PATTERN_CYCLE_BYTES + 1) * PATTERN_CYCLE_BYTES;
    int64_t done = MIN(MIN(half, MIB), all.bytes);
    ring_send(s, (span){all.buffer, all.offset, done}, writer);
    while (done < all.bytes && scope_ok(s)) {
        const int64_t bytes = MIN(MIN(done, RING_BYTES), all.bytes - done);
        cl_event copied = NULL;
        enqueue_copy(s, (span){all.buffer, all.offset, bytes},
                     (span){all.buffer, all.offset + done, bytes}, &copied);
        scope_await(s, &copied);
        session_step(s->session);
        done += bytes;
    }
}

void contents_store(scope *s, span to, const pattern *data, access_path path) {
    const piece_handler writer = {write_piece, &(comparison){.data = data}, pattern_repeats(data)};
    if (path == BY_MAPPING || memory_is_host_side(to.buffer->kind)) {
        visit_in_place(s, to, CL_MAP_WRITE_INVALIDATE_REGION, &writer);
    } else if (path == BY_COPYING && writer.uniform) {
        spread_by_copying(s, to, &writer);
    } else {
        ring_send(s, to, &writer);
    }
}

void contents_check(scope *s, span found, const pattern *expected, access_path path,
                    const char *what, uint8_t poison) {
    const piece_handler checker = {check_piece, &(comparison){expected, what, poison}, false};
    if (path == BY_MAPPING || memory_is_host_side(found.buffer->kind)) {
        visit_in_place(s, found, CL_MAP_READ, &checker);
    } else {
        ring_wipe(s, found.bytes, (uint8_t)~poison);
        ring_receive(s, found, &checker);
    }
}

void contents_check_memory(scope *s, const void *memory, int64_t bytes, const pattern *expected,
                           const char *what, uint8_t poison) {
    if (scope_ok(s)) {
        check_piece(s, &(comparison){expected, what, poison}, 0, bytes, (void *)memory);
    }
}

static void copy_out(scope *s, void *context, int64_t position, int64_t bytes, void *memory) {
    (void)s;
    parallel_copy((char *)context + position, memory, bytes);
}

static void copy_in(scope *s, void *context, int64_t position, int64_t bytes, void *memory) {
    (void)s;
    parallel_copy(memory, (const char *)context + position, bytes);
}

void contents_fetch(scope *s, span from, void *to) {
    ring_receive(s, from, &(piece_handler){copy_out, to, false});
}

void contents_send(scope *s, span to, const void *from) {
    ring_send(s, to, &(piece_handler){copy_in, (void *)from, false});
}
