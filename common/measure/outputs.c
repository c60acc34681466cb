#include "measure/outputs.h"

void outputs_add(output_set *set, expectation output) {
    trace_name(output.range.buffer->traced, output.name ? NULL : "output");
    output.name = output.name ? output.name : "the output";
    if (!output.poison) {
        output.poison = pattern_foreign_byte(&output.data, output.range.bytes);
    }
    set->items = room_for_one_more(set->items, set->count, sizeof *set->items);
    set->items[set->count++] = output;
}

static span guard_before(buffer *b) {
    return (span){b, -b->guard_bytes, b->guard_bytes};
}

static span guard_after(buffer *b) {
    return (span){b, b->bytes, b->guard_bytes};
}

static bool can_be_digested(const expectation *e) {
    return e->data.generate && !memory_is_host_side(e->range.buffer->kind);
}

// Guard bands differ from run to run, so a path that silently does nothing cannot pass on what an
// earlier one left. The digest's kernels count their bytes instead.
static void stamp_guards(scope *s, const expectation *e, uint32_t serial) {
    const pattern guard = pattern_stamp(serial);
    contents_store(s, guard_before(e->range.buffer), &guard, e->poison_by);
    contents_store(s, guard_after(e->range.buffer), &guard, e->poison_by);
}

// A GPU writes up to a third slower to memory that the host's caches hold.
static void poison_from_host(scope *s, const expectation *e) {
    buffer *const b = e->range.buffer;
    const pattern poison = pattern_repeating(&e->poison, 1);
    if (!memory_is_host_side(b->kind) || device_is_processor(s->session->device)) {
        contents_store(s, whole(b), &poison, e->poison_by);
    } else if (scope_ok(s)) {
        fill_past_caches(buffer_memory(b), e->poison, b->bytes);
    }
}

void outputs_poison(output_set *set, scope *s, uint32_t serial, bool by_host) {
    for (const expectation *e = set->items; WITHIN(e, set->items, set->count); e++) {
        if (scope_trace(s)) {
            trace_poison_output(scope_trace(s), traced_region(e->range), e->poison);
        } else if (set->by_digest && !by_host && can_be_digested(e)) {
            digest_poison(&set->digests, s, whole(e->range.buffer), e->poison);
        } else if (by_host || e->data.generate) {
            stamp_guards(s, e, serial);
            poison_from_host(s, e);
        }
    }
}

static void check_bytes(scope *s, const expectation *e, uint32_t serial) {
    buffer *const b = e->range.buffer;
    const pattern guard = pattern_stamp(serial);
    const pattern poison = pattern_repeating(&e->poison, 1);
    const int64_t end = e->range.offset + e->range.bytes;
    const struct {
        const char *name;
        span range;
        const pattern *data;
    } surroundings[] = {
        {"the guard band before", guard_before(b), &guard},
        {"the untouched part before", {b, 0, e->range.offset}, &poison},
        {"the untouched part after", {b, end, b->bytes - end}, &poison},
        {"the guard band after", guard_after(b), &guard},
    };
    if (e->data.generate) {
        contents_check(s, e->range, &e->data, e->check_by, e->name, e->poison);
    }
    text name = {0};
    for (size_t i = 0; i < COUNT_OF(surroundings) && scope_ok(s); i++) {
        text_clear(&name);
        text_printf(&name, "%s %s", surroundings[i].name, e->name);
        contents_check(s, surroundings[i].range, surroundings[i].data, e->check_by, name.bytes,
                       e->poison);
        s->failure.kind =
            s->failure.status == STATUS_WRONG ? FAILURE_OUT_OF_BOUNDS : s->failure.kind;
    }
    text_free(&name);
}

static uint32_t digest_of(output_set *set, scope *s) {
    for (const expectation *e = set->items; WITHIN(e, set->items, set->count); e++) {
        buffer *const b = e->range.buffer;
        if (can_be_digested(e)) {
            digest_add(&set->digests, s, (span){b, -b->guard_bytes, b->bytes + 2 * b->guard_bytes});
        }
    }
    return digest_take(&set->digests, s);
}

void outputs_check(output_set *set, scope *s, uint32_t serial, bool by_host) {
    const bool by_digest = set->by_digest && !by_host;
    const bool differs = by_digest && digest_of(set, s) != set->proven.digest;
    for (const expectation *e = set->items; WITHIN(e, set->items, set->count); e++) {
        const bool is_digested = by_digest && can_be_digested(e);
        if (scope_trace(s)) {
            trace_check_output(scope_trace(s), traced_region(e->range),
                               e->data.generate ? &e->data : NULL, e->name,
                               e->check_by == BY_MAPPING);
        } else if (is_digested ? differs : by_host || e->data.generate) {
            check_bytes(s, e, is_digested ? set->proven.serial : serial);
        }
    }
    if (differs) {
        scope_fail(s, FAILURE_UNSTABLE,
                   "the output reads back right, but a kernel found other bytes in it than before");
    }
}

void outputs_use_digest(output_set *set, scope *s, int64_t bytes_moved, uint32_t serial,
                        proven_run *proven) {
    int64_t bytes = 0;
    for (const expectation *e = set->items; WITHIN(e, set->items, set->count); e++) {
        bytes += can_be_digested(e) ? e->range.buffer->bytes : 0;
    }
    // The host takes as long to work out a small sum of much data as to check all of that.
    set->by_digest = bytes > 0 && MAX(bytes, bytes_moved) >= LEAST_DIGESTED_BYTES &&
                     digester_open(&set->digests, s);
    if (set->by_digest && proven->serial == 0) {
        *proven = (proven_run){.serial = serial, .digest = digest_of(set, s)};
    } else if (set->by_digest) {
        for (const expectation *e = set->items; WITHIN(e, set->items, set->count); e++) {
            stamp_guards(s, e, proven->serial);
        }
    }
    set->proven = *proven;
}
