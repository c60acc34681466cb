#include "measure/contents.h"

#include <inttypes.h>
#include <string.h>

#include "opencl/ring.h"

typedef struct {
    const pattern *data;
    const char *what;
    uint8_t poison;
    // What has been found. Offsets are in the pattern.
    int64_t wrong_bytes, poisoned_bytes, first_offset, last_offset;
    text first_values;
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

static void describe_first(comparison *c, int64_t position, const unsigned char *found,
                           int64_t bytes_left) {
    const size_t shown = (size_t)MIN(4, bytes_left);
    unsigned char expected[8];
    unsigned char poison[4];
    pattern_write(c->data, position / 4 * 4, position % 4 + (int64_t)shown, expected);
    memset(poison, c->poison, sizeof poison);
    c->first_offset = position;
    add_bytes(&c->first_values, expected + position % 4, shown);
    text_add(&c->first_values, ", found");
    add_bytes(&c->first_values, found, shown);
    text_add(&c->first_values,
             c->poison && memcmp(found, poison, shown) == 0 ? " (the poison: never written)" : "");
}

static void check_piece(scope *s, void *context, int64_t position, int64_t bytes, void *memory) {
    comparison *const c = context;
    const unsigned char *const found = memory;
    const int64_t first = pattern_mismatch(c->data, position, bytes, memory);
    if (first == ABSENT) {
        return;
    }
    if (c->wrong_bytes == 0) {
        describe_first(c, position + first, found + first, bytes - first);
    }
    unsigned char expected[4 * PATTERN_BLOCK_WORDS];
    for (int64_t block = first / 4 * 4; block < bytes; block += (int64_t)sizeof expected) {
        const int64_t length = MIN((int64_t)sizeof expected, bytes - block);
        pattern_write(c->data, position + block, length, expected);
        for (int64_t i = 0; i < length; i++) {
            const bool wrong = found[block + i] != expected[i];
            c->wrong_bytes += wrong;
            c->poisoned_bytes += wrong && found[block + i] == c->poison;
            c->last_offset = wrong ? position + block + i : c->last_offset;
        }
        session_step(s->session);
    }
}

static void add_extent(text *out, const comparison *c) {
    if (c->wrong_bytes == 1) {
        text_add(out, ". Only that byte is wrong");
        return;
    }
    text_printf(out, ". %" PRId64 " bytes are wrong, the last at offset %" PRId64, c->wrong_bytes,
                c->last_offset);
    if (c->poison && c->poisoned_bytes == c->wrong_bytes) {
        text_add(out, ", and all still hold the poison");
    } else if (c->poison) {
        text_printf(out, ", and %" PRId64 " of them hold the poison", c->poisoned_bytes);
    }
}

static void report(scope *s, comparison *c) {
    if (c->wrong_bytes > 0) {
        const bool unwritten = c->poison && c->poisoned_bytes == c->wrong_bytes;
        scope_fail(s, unwritten ? FAILURE_UNWRITTEN : FAILURE_MISMATCH,
                   "%s is wrong from offset %" PRId64 ": expected%s", c->what, c->first_offset,
                   text_string(&c->first_values));
    }
    text_free(&c->first_values);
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
    if (scope_trace(s)) {
        trace_store(scope_trace(s), traced_region(to), data);
        return;
    }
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
    if (scope_trace(s)) {
        trace_check(scope_trace(s), traced_region(found), expected, what);
        return;
    }
    comparison c = {expected, what, poison};
    const piece_handler checker = {check_piece, &c, false};
    if (path == BY_MAPPING || memory_is_host_side(found.buffer->kind)) {
        visit_in_place(s, found, CL_MAP_READ, &checker);
    } else {
        ring_wipe(s, found.bytes, (uint8_t)~poison);
        ring_receive(s, found, &checker);
    }
    if (c.wrong_bytes > 0) {
        add_extent(&c.first_values, &c);
    }
    if (c.wrong_bytes > 0 && memory_is_svm(found.buffer->kind)) {
        // A driver's fault may depend on it, and a reproducer's pointer would otherwise be aligned.
        text_printf(&c.first_values, ". Offset 0 is %" PRId64 " bytes into the SVM allocation",
                    found.offset + found.buffer->guard_bytes);
    }
    report(s, &c);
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

void contents_relay(scope *s, span from, span to) {
    trace_relay(scope_trace(s), traced_region(from), traced_region(to),
                ring_piece_bytes(s->session->device, to.bytes), RING_SLOTS);
    if (!scope_ok(s)) {
        return;
    }
    if (!memory_is_host_side(from.buffer->kind)) {
        contents_fetch(s, from, buffer_memory(to.buffer) + to.offset);
    } else if (!memory_is_host_side(to.buffer->kind)) {
        contents_send(s, to, buffer_memory(from.buffer) + from.offset);
    } else {
        memcpy(buffer_memory(to.buffer) + to.offset, buffer_memory(from.buffer) + from.offset,
               (size_t)to.bytes);
    }
}

uint32_t contents_learn(scope *s, span from) {
    uint32_t word = 0;
    from.bytes = sizeof word;
    trace_learn(scope_trace(s), traced_region(from));
    if (scope_ok(s)) {
        contents_fetch(s, from, &word);
    }
    return word;
}
