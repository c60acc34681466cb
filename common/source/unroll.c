#include "source/unroll.h"

#include <inttypes.h>
#include <string.h>

#include "source/roll_up.h"

extern const char prelude_cl[], non_temporal_cl[];

static const char MARK[] = " // each STEP";

static int64_t body_steps(const point *p, int64_t most_steps) {
    return p->max_unroll == ABSENT ? most_steps : p->max_unroll;
}

bool unroll_loops(const point *p, int64_t most_steps) {
    return p->unroll > body_steps(p, most_steps);
}

// Adds `line` once for each step from `first` up to `end`, counted from `base`.
static void add_steps(text *out, const char *line, const char *base, int64_t first, int64_t end,
                      bool rolled_up) {
    if (rolled_up && end - first > 2) {
        add_rolled_up(out, line, base, first, end);
        return;
    }
    for (int64_t step = first; step < end; step++) {
        const char *at = line;
        for (const char *word = NULL; (word = strstr(at, "STEP")); at = word + strlen("STEP")) {
            text_printf(out, "%.*s%s%" PRId64, (int)(word - at), at, base, step);
        }
        text_printf(out, "%s\n", at);
    }
}

static void add_unrolled(text *out, const char *line, const plan *planned, int64_t most_steps) {
    const point *const p = &planned->p;
    int64_t looped = 0;
    if (unroll_loops(p, most_steps)) {
        const int64_t body = body_steps(p, most_steps);
        looped = p->unroll / body * body;
        text_printf(out, "    for (size_t done = 0; done < %" PRId64 "; done += %" PRId64 ") {\n",
                    looped, body);
        add_steps(out, line, "done + ", 0, body, planned->for_reading);
        text_add(out, "    }\n");
    }
    add_steps(out, line, "", looped, p->unroll, planned->for_reading);
}

// Turns "to[...] = value;" at the end of the line into "STORE(to[...], value);".
static void make_non_temporal(text *line) {
    const char *const start = text_string(line);
    const char *const equals = strstr(start, " = ");
    const char *to = equals;
    while (to[-1] != ' ') {
        to--;
    }
    const char *const value = equals + strlen(" = ");
    text changed = {0};
    text_printf(&changed, "%.*sSTORE(%.*s, %.*s);", (int)(to - start), start, (int)(equals - to),
                to, (int)strcspn(value, ";"), value);
    text_free(line);
    *line = changed;
}

static void add_prelude(text *out, const device_info *device, int64_t width, int64_t unroll,
                        bool interleaved) {
    text_printf(out,
                "#define GUARD_BYTES %" PRId64 "\n#define WIDTH %" PRId64
                "\n#define UNROLL %" PRId64 "\n#define INTERLEAVED %d\n\n%s\n",
                device->guard_bytes, width, unroll, interleaved, prelude_cl);
}

void plain_kernel(text *out, const char *kernel_text, const plan *planned) {
    add_prelude(out, planned->device, 1, 1, false);
    text_add(out, kernel_text);
}

void unroll_kernel(text *out, const char *kernel_text, const plan *planned, bool interleaved,
                   int64_t most_steps) {
    const point *const p = &planned->p;
    text_add(out, p->store == STORE_NON_TEMPORAL ? non_temporal_cl : "");
    add_prelude(out, planned->device, MAX(1, p->width), p->unroll, interleaved);
    const char *at = kernel_text;
    for (const char *mark = NULL; (mark = strstr(at, MARK)); at = mark + strlen(MARK) + 1) {
        const char *start = mark;
        while (start > at && start[-1] != '\n') {
            start--;
        }
        text line = {0};
        text_add_bytes(&line, start, (size_t)(mark - start));
        if (p->store == STORE_NON_TEMPORAL) {
            make_non_temporal(&line);
        }
        text_add_bytes(out, at, (size_t)(start - at));
        add_unrolled(out, text_string(&line), planned, most_steps);
        text_free(&line);
    }
    text_add(out, at);
}
