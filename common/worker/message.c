#include "worker/message.h"

#include <string.h>

#define MARK UINT32_C(0xc15eeb01)
#define HEAD_BYTES offsetof(message, body)

size_t message_make(message *m, message_kind kind, const void *body, size_t length) {
    m->mark = MARK;
    m->kind = (uint16_t)kind;
    m->length = (uint16_t)length;
    memcpy(&m->body, body, length);
    return HEAD_BYTES + length;
}

#define ENDS(field) (memchr(field, '\0', sizeof(field)) != NULL)

static bool is_valid_outcome(const outcome *o) {
    return o->kind < FAILURE_COUNT && o->status == failure_status(o->kind) &&
           o->notes < 1U << NOTE_COUNT && ENDS(o->detail) && ENDS(o->rerun) && ENDS(o->found) &&
           ENDS(o->sensors.link) &&
           (o->status != STATUS_OK || (o->time.median_ns > 0 && o->time.samples > 0));
}

static bool is_valid_fit(const fitting *fit) {
    return MIN(fit->bytes, MIN(fit->items, fit->local)) >= 0 &&
           MAX(fit->bytes, MAX(fit->items, fit->local)) <= 1024 * GIB;
}

static bool is_valid_device(const device_info *d) {
    return d->type < DEVICE_HOST && d->index >= 0 && d->memory_bytes >= 0 &&
           d->max_buffer_bytes >= 0 && d->max_local >= 0 && d->guard_bytes >= LEAST_GUARD_BYTES &&
           ENDS(d->name) && ENDS(d->model) && ENDS(d->platform) && ENDS(d->driver) &&
           ENDS(d->opencl) && ENDS(d->bus);
}

static bool is_valid(const message *m) {
    switch (m->kind) {
    case MESSAGE_PROGRESS:
        return m->length == sizeof m->body.phase && m->body.phase < PHASE_COUNT;
    case MESSAGE_SAY:
    case MESSAGE_PLATFORM:
        return m->length <= MESSAGE_TEXT_BYTES && memchr(m->body.lines, '\0', m->length);
    case MESSAGE_SAMPLES:
        return m->length <= sizeof m->body.samples && m->length % sizeof(sample) == 0;
    case MESSAGE_FIT:
        return m->length == sizeof(fitting) && is_valid_fit(&m->body.fit);
    case MESSAGE_OUTCOME:
        return m->length == sizeof(outcome) && is_valid_outcome(&m->body.outcome);
    case MESSAGE_DEVICE:
        return m->length == sizeof(device_info) && is_valid_device(&m->body.device);
    default:
        return m->kind == MESSAGE_DONE && m->length == 0;
    }
}

decode_result message_decode(text *inbox, message *m) {
    if (inbox->length < HEAD_BYTES) {
        return DECODE_INCOMPLETE;
    }
    memcpy(m, inbox->bytes, HEAD_BYTES);
    if (m->mark != MARK || m->length > sizeof m->body) {
        return DECODE_GARBLED;
    }
    const size_t total = HEAD_BYTES + m->length;
    if (inbox->length < total) {
        return DECODE_INCOMPLETE;
    }
    memcpy(m, inbox->bytes, total);
    inbox->length -= total;
    memmove(inbox->bytes, inbox->bytes + total, inbox->length + 1);
    return is_valid(m) ? DECODE_MESSAGE : DECODE_GARBLED;
}
