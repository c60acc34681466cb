#include "unit.h"

#include <string.h>

#include "worker/message.h"

static size_t draw_message(message *m) {
    const uint32_t now = (uint32_t)draw(PHASE_COUNT);
    const sample samples[3] = {{(int64_t)draw(1000), ABSENT, 5}};
    const outcome failed = outcome_failed(FAILURE_MISMATCH, "at offset %d", (int)draw(1000));
    const device_info device = {
        .index = (int64_t)draw(9), .guard_bytes = LEAST_GUARD_BYTES, .name = "a, \"b\""};
    char lines[MESSAGE_TEXT_BYTES] = "";
    const size_t length = draw(sizeof lines);
    memset(lines, 'x', length);
    switch (draw(6)) {
    case 0:
        return message_make(m, MESSAGE_PROGRESS, &now, sizeof now);
    case 1:
        return message_make(m, MESSAGE_SAY, lines, length + 1);
    case 2:
        return message_make(m, MESSAGE_SAMPLES, samples, sizeof samples);
    case 3:
        return message_make(m, MESSAGE_OUTCOME, &failed, sizeof failed);
    case 4:
        return message_make(m, MESSAGE_DEVICE, &device, sizeof device);
    default:
        return message_make(m, MESSAGE_DONE, "", 0);
    }
}

static void messages_survive_any_split_of_the_stream(void **state) {
    (void)state;
    for (int round = 0; round < 2000; round++) {
        text stream = {0};
        message m;
        for (int i = 0; i < 5; i++) {
            const size_t bytes = draw_message(&m);
            text_add_bytes(&stream, &m, bytes);
        }
        text inbox = {0};
        size_t decoded = 0;
        for (size_t sent = 0, piece = 0; sent < stream.length; sent += piece) {
            piece = draw(stream.length - sent) / (draw(2) ? 1 : 100) + 1;
            text_add_bytes(&inbox, stream.bytes + sent, piece);
            decode_result got = DECODE_MESSAGE;
            while ((got = message_decode(&inbox, &m)) == DECODE_MESSAGE) {
                const size_t bytes = offsetof(message, body) + m.length;
                assert_memory_equal(&m, stream.bytes + decoded, bytes);
                decoded += bytes;
            }
            assert_int_equal(got, DECODE_INCOMPLETE);
        }
        assert_int_equal(decoded, stream.length);
        text_free(&inbox);
        text_free(&stream);
    }
}

static void assert_safe_to_use(const message *m) {
    assert_in_range(m->kind, 0, MESSAGE_KIND_COUNT - 1);
    if (m->kind == MESSAGE_PROGRESS) {
        assert_in_range(m->body.phase, 0, PHASE_COUNT - 1);
    } else if (m->kind == MESSAGE_SAY || m->kind == MESSAGE_PLATFORM) {
        assert_true(strnlen(m->body.lines, m->length) < m->length);
    } else if (m->kind == MESSAGE_OUTCOME) {
        assert_in_range(m->body.outcome.status, 0, STATUS_COUNT - 1);
        assert_true(m->body.outcome.status != STATUS_OK || m->body.outcome.time.median_ns > 0);
        assert_true(strnlen(m->body.outcome.detail, DETAIL_BYTES) < DETAIL_BYTES);
    } else if (m->kind == MESSAGE_DEVICE) {
        assert_in_range(m->body.device.type, 0, DEVICE_OTHER);
        assert_true(strnlen(m->body.device.name, sizeof m->body.device.name) <
                    sizeof m->body.device.name);
    }
}

static void a_damaged_message_is_refused_or_safe(void **state) {
    (void)state;
    int garbled = 0;
    for (int round = 0; round < 100000; round++) {
        message m;
        text inbox = {0};
        const size_t bytes = draw_message(&m);
        text_add_bytes(&inbox, &m, bytes);
        const size_t start = draw(draw(2) ? bytes : MIN(bytes, 32));
        const size_t length = draw(2) ? 1 : draw(bytes - start) + 1;
        memset(inbox.bytes + start, (int)draw(256), length);
        const decode_result got = message_decode(&inbox, &m);
        if (got == DECODE_MESSAGE) {
            assert_safe_to_use(&m);
        }
        garbled += got == DECODE_GARBLED;
        text_free(&inbox);
    }
    assert_true(garbled > 10000);
}

static void what_a_driver_prints_is_no_message(void **state) {
    (void)state;
    text inbox = {0};
    message m;
    text_add(&inbox, "warning: kernel is slow\n");
    assert_int_equal(message_decode(&inbox, &m), DECODE_GARBLED);
    text_free(&inbox);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_survive_any_split_of_the_stream),
        cmocka_unit_test(a_damaged_message_is_refused_or_safe),
        cmocka_unit_test(what_a_driver_prints_is_no_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
