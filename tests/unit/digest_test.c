// The digest's kernels on PoCL, in the shape for a processor and in that for a GPU.
#include "measure/digest.h"

#include <stdlib.h>
#include <string.h>

#include "measure/contents.h"
#include "opencl/discover.h"
#include "opencl/session.h"
#include "unit.h"

enum { BYTES = 600011, ROUNDS_OF_DRAWS = 8 };

static void ignore_text(void *context, const char *words) {
    (void)context, (void)words;
}

static void ignore_phase(void *context, phase now) {
    (void)context, (void)now;
}

static void keep_device(void *context, const device_info *found) {
    *(device_info *)context = *found;
}

static span draw_span(buffer *b) {
    const int64_t offset = (int64_t)draw(40);
    return (span){b, offset, 1 + (int64_t)draw(draw(3) == 0 ? 40 : (uint64_t)(BYTES - offset))};
}

static uint32_t digest_of(digester *d, scope *s, span range) {
    digest_add(d, s, range);
    return digest_take(d, s);
}

static void flip_bit(scope *s, span byte, unsigned char *host) {
    host[byte.offset] ^= (unsigned char)(1 << byte.offset % 8);
    contents_send(s, byte, host + byte.offset);
}

static void try_span(digester *d, scope *s, span range, unsigned char *host) {
    const uint32_t before = digest_of(d, s, range);
    const int64_t end = range.offset + range.bytes;
    const int64_t places[] = {range.offset - 1, range.offset,
                              range.offset + (int64_t)draw((uint64_t)range.bytes), end - 1, end};
    for (size_t i = range.offset == 0; i < COUNT_OF(places) - (end == BYTES); i++) {
        flip_bit(s, (span){range.buffer, places[i], 1}, host);
        assert_int_equal(digest_of(d, s, range) != before, i > 0 && i < 4);
        flip_bit(s, (span){range.buffer, places[i], 1}, host);
    }
}

static void try_as(device_type type) {
    device_info device = {0};
    discover_devices(&(discovery){ignore_text, keep_device, ignore_text, &device});
    device.type = type;
    session on = {.device = &device, .observer = {.progress = ignore_phase, .say = ignore_text}};
    scope s = {.session = &on};
    session_open(&s);
    digester d;
    assert_true(digester_open(&d, &s));
    buffer *const b = buffer_acquire(&s, MEMORY_DEVICE, BYTES, NULL);
    unsigned char *const host = allocate(2, BYTES);
    const pattern data = pattern_random(7);
    pattern_write(&data, 0, BYTES, host);
    contents_send(&s, whole(b), host);

    // The same words in other places give another digest.
    const uint32_t in_order = digest_of(&d, &s, whole(b));
    contents_send(&s, (span){b, 1024, 16}, host + 4096);
    contents_send(&s, (span){b, 4096, 16}, host + 1024);
    assert_int_not_equal(digest_of(&d, &s, whole(b)), in_order);
    contents_send(&s, whole(b), host);
    assert_int_equal(digest_of(&d, &s, whole(b)), in_order);

    for (int round = 0; round < ROUNDS_OF_DRAWS; round++) {
        try_span(&d, &s, draw_span(b), host);
        const span poisoned = draw_span(b);
        digest_poison(&d, &s, poisoned, (uint8_t)round);
        memset(host + poisoned.offset, round, (size_t)poisoned.bytes);
        contents_fetch(&s, whole(b), host + BYTES);
        assert_memory_equal(host + BYTES, host, BYTES);
    }
    scope_close(&s);
    assert_true(scope_ok(&s));
    session_close(&on);
    free(host);
}

static void a_digest_sees_each_bit_of_its_span_and_poison_fills_just_that(void **state) {
    (void)state;
    try_as(DEVICE_CPU);
    try_as(DEVICE_GPU);
}

int main(void) {
    setenv("OCL_ICD_VENDORS", "pocl.icd", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_digest_sees_each_bit_of_its_span_and_poison_fills_just_that),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
