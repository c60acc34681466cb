#include <inttypes.h>
#include <string.h>

#include "base/c_text.h"
#include "trace/data.h"
#include "trace/phrases.h"

static bool is_on_host(region where) {
    return where.in->holds == HOLDS_HOST_MEMORY;
}

// Where the host works on these bytes: they themselves, or else the start of the scratch memory.
static region host_side(trace *self, region where) {
    if (is_on_host(where)) {
        return where;
    }
    if (!self->scratch) {
        self->scratch = trace_declare(self, "host", HOLDS_HOST_MEMORY);
    }
    self->scratch_bytes = MAX(self->scratch_bytes, where.bytes);
    return (region){self->scratch, 0, where.bytes};
}

static void move_and_wait(trace *self, region from, region to, const char *bytes) {
    if (from.in != to.in) {
        text code = {0};
        add_move(self, &code, from, to, (passage_words){"queue", true, bytes, "", ""});
        trace_add(self, "%s", code.bytes);
        text_free(&code);
    }
}

void trace_store(trace *self, region to, const pattern *data) {
    if (self && to.bytes > 0) {
        const region host = host_side(self, to);
        trace_add(self, "generate(%s, %" PRId64 ", %s);", address_phrase(self, host).s, to.bytes,
                  spell_pattern(&self->spelled, data, to.bytes));
        move_and_wait(self, host, to, size_phrase(self, to).s);
    }
}

region trace_fetch(trace *self, region from) {
    const region host = host_side(self, from);
    if (!is_on_host(from)) {
        // Or a read that does nothing could leave the right answer there.
        trace_add(self, "memset(%s, 0x5a, %s);", host.in->token, size_phrase(self, from).s);
        move_and_wait(self, from, host, size_phrase(self, from).s);
    }
    return host;
}

static void add_compare_call(trace *self, const char *what, region memory, const char *start,
                             int64_t bytes, const pattern *expected) {
    text title = {0};
    c_add_string(&title, what, strlen(what));
    trace_add(self, "compare(%s, %s, %s, %" PRId64 ", %s);", title.bytes,
              address_phrase(self, memory).s, start, bytes,
              spell_pattern(&self->spelled, expected, bytes));
    text_free(&title);
}

void trace_check(trace *self, region found, const pattern *expected, const char *what) {
    if (self && found.bytes > 0) {
        add_compare_call(self, what, trace_fetch(self, found), "0", found.bytes, expected);
    }
}

static region with_surroundings(const trace *self, region output) {
    return (region){output.in, -self->guard_bytes,
                    output.offset + output.bytes + 2 * self->guard_bytes};
}

void trace_poison_output(trace *self, region output, uint8_t poison) {
    if (self) {
        const region all = with_surroundings(self, output);
        const region host = host_side(self, all);
        trace_add(self, "poison(%s, %s, %" PRId64 ", 0x%02x);", address_phrase(self, host).s,
                  offset_phrase(self, output).s, output.bytes, poison);
        move_and_wait(self, host, all, size_phrase(self, all).s);
    }
}

void trace_check_output(trace *self, region output, const pattern *expected, const char *what,
                        bool by_mapping) {
    if (!self || !expected) {
        trace_refuse(self, "an output with no pattern");
        return;
    }
    const region all = with_surroundings(self, output);
    const bool maps = by_mapping && !is_on_host(output);
    if (maps) {
        trace_map(self, all, CL_MAP_READ);
        trace_await(self);
    }
    add_compare_call(self, what, maps ? (region){output.in->mapping} : trace_fetch(self, all),
                     offset_phrase(self, output).s, output.bytes, expected);
}

static region staging_memory(trace *self, int64_t bytes) {
    if (!self->staging) {
        text creation = {0};
        self->staging = make_pinned(self, &creation, "staging", phrase_of("%" PRId64, bytes).s);
        self->staging->creation = creation;
        // Its last contents may be the right answer, which would hide a read that did nothing.
        trace_add_to(self, PART_POISON,
                     phrase_of("memset(%s, 0, %" PRId64 ");", self->staging->token, bytes).s);
    }
    return (region){self->staging};
}

void trace_relay(trace *self, region from, region to, int64_t piece_bytes, int64_t slots) {
    if (!self) {
        return;
    }
    const bool sends = is_on_host(from);
    const phrase host = address_phrase(self, sends ? from : to);
    if (sends && is_on_host(to)) {
        trace_add(self, "memcpy(%s, %s, %" PRId64 ");", address_phrase(self, to).s, host.s,
                  to.bytes);
        return;
    }
    const region ring = staging_memory(self, MIN(to.bytes, slots * piece_bytes));
    const char *const staging = trace_use(self, ring.in);
    text code = {0};
    text_printf(&code,
                "for (size_t at = 0, piece = %" PRId64 ", all = %" PRId64
                "; at < all; at += piece) {\n"
                "    const size_t slot = pending * piece, bytes = all - at < piece ? all - at : "
                "piece;\n    ",
                piece_bytes, to.bytes);
    if (sends) {
        text_printf(&code, "memcpy(%s + slot, %s + at, bytes);\n    ", staging, host.s);
        add_move(self, &code, ring, to,
                 (passage_words){"queue", false, "bytes", " + at", " + slot"});
    } else {
        add_move(self, &code, from, ring,
                 (passage_words){"queue", false, "bytes", " + slot", " + at"});
    }
    text_printf(&code,
                "\n    CHECK(clFlush(queue));\n"
                "    if (pending == %" PRId64 " || at + bytes == all) wait_for_events();\n",
                slots);
    if (!sends) {
        text_printf(&code, "    if (pending == 0) memcpy(%s + at - slot, %s, slot + bytes);\n",
                    host.s, staging);
    }
    trace_add(self, "%s}", code.bytes);
    self->pending = 0;
    self->most_pending = MAX(self->most_pending, slots);
    text_free(&code);
}

void trace_learn(trace *self, region word) {
    if (self) {
        trace_add(self,
                  "CHECK(clEnqueueReadBuffer(queue, %s, CL_TRUE, %s, 4, &learned, 0, NULL, NULL));",
                  word.in->token, offset_phrase(self, word).s);
    }
}
