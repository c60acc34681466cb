#include "measure/digest.h"

#include <inttypes.h>
#include <string.h>

#include "measure/contents.h"
#include "opencl/ring.h"

extern const char digest_cl[];

// One command goes through no more than this, which even slow memory does within a watchdog's time.
#define PIECE_BYTES (128 * MIB)
// Work-groups spread their sums over the slots, so that they seldom wait for each other.
enum { SLOTS = 64, BLOCK_BYTES = 16, GPU_GROUP = 64 };

// A processor's few threads each want a long stretch of their own.
static int64_t blocks_for_each_item(const device_info *device) {
    return device_is_processor(device) ? 16384 : 32;
}

static void launch(digester *d, scope *s, const kernel *which, span piece, uint32_t last_argument) {
    const device_info *const device = s->session->device;
    const size_t group = device_is_processor(device) ? 1 : MIN(GPU_GROUP, which->group_limit);
    const size_t each_group = group * (size_t)blocks_for_each_item(device) * BLOCK_BYTES;
    const int64_t start = piece.offset + piece.buffer->guard_bytes;
    kernel k = *which;
    k.shape = (work_shape){.dimensions = 1,
                           .global = {((size_t)piece.bytes + each_group - 1) / each_group * group},
                           .local = {group}};
    kernel_add_buffer(s, &k, piece.buffer);
    kernel_add_value(s, &k, (cl_uint[]){(cl_uint)start, (cl_uint)(start >> 32)}, sizeof(cl_uint2));
    kernel_add_value(s, &k, &(cl_uint){(cl_uint)piece.bytes}, sizeof(cl_uint));
    kernel_add_value(s, &k, &last_argument, sizeof last_argument);
    kernel_add_buffer(s, &k, d->totals);
    kernel_launch(s, &k, scope_event(s));
    d->bytes_due += (uint32_t)piece.bytes;
}

static span piece_at(span range, int64_t position) {
    return (span){range.buffer, range.offset + position, MIN(PIECE_BYTES, range.bytes - position)};
}

void digest_poison(digester *d, scope *s, span range, uint8_t poison) {
    for (int64_t position = 0; position < range.bytes && scope_ok(s); position += PIECE_BYTES) {
        launch(d, s, &d->poisoning, piece_at(range, position), poison);
    }
    scope_await_events(s);
    scope_drop_events(s);
}

// The loose bytes of a piece are numbered downwards from its first word.
static uint32_t number_piece(digester *d, int64_t bytes) {
    const uint32_t first_word = d->words + 2 * BLOCK_BYTES;
    d->words = first_word + (uint32_t)(bytes / 4);
    return first_word;
}

void digest_add(digester *d, scope *s, span range) {
    for (int64_t position = 0; position < range.bytes && scope_ok(s); position += PIECE_BYTES) {
        const span piece = piece_at(range, position);
        launch(d, s, &d->digesting, piece, number_piece(d, piece.bytes));
    }
}

// False unless all the bytes that were due have been counted.
static bool read_totals(digester *d, scope *s, uint32_t *digest) {
    uint32_t *const slots = (uint32_t *)ring_memory(s, d->totals->bytes);
    if (scope_ok(s)) {
        enqueue_read(s, 0, whole(d->totals), slots, scope_event(s));
    }
    scope_await_events(s);
    scope_drop_events(s);
    const digester before = *d;
    d->sum = d->bytes = d->bytes_due = d->words = 0;
    for (size_t i = 0; i < SLOTS && scope_ok(s); i++) {
        d->sum += slots[2 * i];
        d->bytes += slots[2 * i + 1];
    }
    *digest = d->sum - before.sum;
    return d->bytes - before.bytes == before.bytes_due;
}

uint32_t digest_take(digester *d, scope *s) {
    uint32_t digest = 0;
    if (!read_totals(d, s, &digest)) {
        scope_fail(s, FAILURE_UNSTABLE,
                   "a command that poisons or checks the output was not carried out in full");
    }
    return digest;
}

// ---- The proof

static uint32_t mixed(uint32_t word, uint32_t number) {
    uint32_t x = (word + number * 0x9e3779b1U) * 0x85ebca77U;
    x = (x ^ x >> 15) * 0xc2b2ae3dU;
    return x ^ x >> 13;
}

// Of a span that has `head` loose bytes before its first block.
static uint32_t digest_on_host(const unsigned char *bytes, uint32_t count, uint32_t head) {
    const uint32_t first_word = number_piece(&(digester){0}, count);
    const uint32_t in_blocks = (count - head) / BLOCK_BYTES * BLOCK_BYTES;
    uint32_t sum = 0;
    for (uint32_t at = 0; at < in_blocks; at += 4) {
        uint32_t word = 0;
        memcpy(&word, bytes + head + at, sizeof word);
        sum += mixed(word, first_word + at / 4);
    }
    for (uint32_t i = 0; i < count - in_blocks; i++) {
        sum += mixed(bytes[i < head ? i : i + in_blocks], first_word - 1 - i);
    }
    return sum;
}

// The guard band after the totals serves as the data. Its middle is poisoned, and then all but its
// first bytes digested, both from odd offsets.
static bool agrees_with_host(digester *d, scope *s) {
    enum {
        BYTES = LEAST_GUARD_BYTES,
        SKIPPED = 3,
        POISON_AT = 1001,
        POISON_BYTES = 1234,
        POISON = 0xa5
    };
    const int64_t band = d->totals->bytes;
    const pattern zero = pattern_repeating(&(uint8_t){0}, 1);
    const pattern data = pattern_random(1);
    contents_store(s, whole(d->totals), &zero, BY_TRANSFER);
    contents_store(s, (span){d->totals, band, BYTES}, &data, BY_TRANSFER);
    digest_poison(d, s, (span){d->totals, band + POISON_AT, POISON_BYTES}, POISON);
    digest_add(d, s, (span){d->totals, band + SKIPPED, BYTES - 2 * SKIPPED});
    unsigned char expected[BYTES];
    pattern_write(&data, 0, BYTES, expected);
    memset(expected + POISON_AT, POISON, POISON_BYTES);
    uint32_t digest = 0;
    return read_totals(d, s, &digest) &&
           digest == digest_on_host(expected + SKIPPED, BYTES - 2 * SKIPPED, BLOCK_BYTES - SKIPPED);
}

static void release_buffer(scope *s, void *resource) {
    buffer_destroy(s, resource);
}

bool digester_open(digester *d, scope *s) {
    *d = (digester){0};
    if (!scope_ok(s)) {
        return false;
    }
    const device_info *const device = s->session->device;
    const work_shape any = {.dimensions = 1};
    const int64_t build_ns = s->build_ns; // a row has only that of the timed kernel
    text source = {0};
    text_printf(&source,
                "#define INTERLEAVED %d\n#define BLOCKS_EACH %" PRId64 "U\n#define SLOTS %d\n"
                "#define TOTALS_AT %" PRId64 "\n%s",
                !device_is_processor(device), blocks_for_each_item(device), SLOTS,
                device->guard_bytes / 4, digest_cl);
    d->digesting = kernel_build(s, source.bytes, "-w", "clsweep_digest", any);
    d->poisoning = kernel_build(s, source.bytes, "-w", "clsweep_poison", any);
    text_free(&source);
    s->build_ns = build_ns;
    if (s->failure.kind == FAILURE_BUILD) {
        s->failure = (outcome){0};
        return false;
    }
    d->totals = scope_own(s, release_buffer,
                          buffer_create(s, MEMORY_DEVICE, sizeof(cl_uint2[SLOTS]), NULL));
    return agrees_with_host(d, s) && scope_ok(s);
}
