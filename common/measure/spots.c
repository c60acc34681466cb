#include "measure/spots.h"

#include <string.h>

#include "opencl/ring.h"

// The bytes that follow an output get a new stamp with its last spot, in the same command. So the
// stamp shows that the poison arrived and that the spot was really read back.
enum { STAMP_BYTES = 16, SLOT_BYTES = SPOT_BYTES + STAMP_BYTES };

typedef struct {
    const expectation *output;
    span range; // without the stamp
    int64_t stamp_bytes;
    unsigned char *bytes; // where the host has them
} spot;

span last_spot(span range) {
    const int64_t position = (range.bytes - 1) / SPOT_BYTES * SPOT_BYTES;
    return (span){range.buffer, range.offset + position, range.bytes - position};
}

static size_t spots_in(const expectation *e) {
    const int64_t commands = e->command_bytes ? (e->range.bytes - 1) / e->command_bytes + 1 : 1;
    return e->data.generate ? (size_t)commands + (e->range.bytes > SPOT_BYTES) : 0;
}

// The last spot comes first, then those of the other commands, then the one that moves.
static spot spot_of(const expectation *e, size_t index, uint32_t serial) {
    const uint64_t before_last = (uint64_t)(e->range.bytes - 1) / SPOT_BYTES;
    span up_to = e->range;
    if (index > 0 && index + 1 < spots_in(e)) {
        up_to.bytes = (int64_t)index * e->command_bytes;
    } else if (index > 0) {
        up_to.bytes =
            (int64_t)(hash_bytes(0, &serial, sizeof serial) % before_last + 1) * SPOT_BYTES;
    }
    return (spot){e, last_spot(up_to), index == 0 ? STAMP_BYTES : 0};
}

typedef void (*spot_step)(scope *s, const spot *one, uint32_t serial);

static void each_spot(scope *s, const expectation *outputs, size_t count, uint32_t serial,
                      spot_step step) {
    int64_t room = 0;
    for (const expectation *e = outputs; WITHIN(e, outputs, count); e++) {
        room += memory_is_host_side(e->range.buffer->kind) ? 0 : (int64_t)spots_in(e) * SLOT_BYTES;
    }
    unsigned char *slot = room > 0 ? ring_memory(s, room) : NULL;
    for (const expectation *e = outputs; WITHIN(e, outputs, count); e++) {
        for (size_t i = 0; i < spots_in(e) && scope_ok(s); i++) {
            spot one = spot_of(e, i, serial);
            if (memory_is_host_side(e->range.buffer->kind)) {
                one.bytes = buffer_memory(e->range.buffer) + one.range.offset;
                step(s, &one, serial);
            } else if (slot) {
                one.bytes = slot;
                slot += SLOT_BYTES;
                step(s, &one, serial);
            }
        }
    }
    scope_await_events(s);
    scope_drop_events(s);
}

static span with_stamp(const spot *one) {
    return (span){one->range.buffer, one->range.offset, one->range.bytes + one->stamp_bytes};
}

static void poison(scope *s, const spot *one, uint32_t serial) {
    const pattern stamp = pattern_stamp(serial);
    memset(one->bytes, one->output->poison, (size_t)one->range.bytes);
    pattern_write(&stamp, 0, one->stamp_bytes, one->bytes + one->range.bytes);
    if (!memory_is_host_side(one->range.buffer->kind)) {
        enqueue_write(s, 0, with_stamp(one), one->bytes, scope_event(s));
    }
}

static void fetch(scope *s, const spot *one, uint32_t serial) {
    (void)serial;
    if (!memory_is_host_side(one->range.buffer->kind)) {
        memset(one->bytes, ~one->output->poison, SLOT_BYTES);
        enqueue_read(s, 0, with_stamp(one), one->bytes, scope_event(s));
    }
}

static void check(scope *s, const spot *one, uint32_t serial) {
    const expectation *const e = one->output;
    const pattern stamp = pattern_stamp(serial);
    contents_check_part(s, one->bytes, one->range.offset - e->range.offset, one->range.bytes,
                        &e->data, e->name, e->poison);
    contents_check_memory(s, one->bytes + one->range.bytes, one->stamp_bytes, &stamp,
                          "the mark after the output", 0);
}

void spots_poison(scope *s, const expectation *outputs, size_t count, uint32_t serial) {
    each_spot(s, outputs, count, serial, poison);
}

void spots_check(scope *s, const expectation *outputs, size_t count, uint32_t serial) {
    each_spot(s, outputs, count, serial, fetch);
    each_spot(s, outputs, count, serial, check);
}
