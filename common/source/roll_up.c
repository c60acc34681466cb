#include "source/roll_up.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

// Up to so many steps are listed as plain numbers, which can become part of a name.
enum { MOST_LISTED_STEPS = 32 };

static bool is_unconditional(const char *source, const char *place) {
    int depth = 0;
    for (const char *at = source; (at = strstr(at, "\n#")) && at < place; at++) {
        depth += (strncmp(at, "\n#if", 4) == 0) - (strncmp(at, "\n#endif", 7) == 0);
    }
    return depth == 0;
}

// What stands in an earlier branch of an #if may never be compiled.
static void define_once(text *out, text *definition) {
    const char *const first = strstr(text_string(out), definition->bytes);
    const char *branch = text_string(out);
    for (const char *at = branch; (at = strstr(at, "\n#e")); at++) {
        branch = at;
    }
    const bool known =
        strstr(branch, definition->bytes) || (first && is_unconditional(out->bytes, first));
    text_add(out, known ? "" : definition->bytes);
    text_clear(definition);
}

static void define_step(text *out, const char *line, text *name) {
    text body = {0};
    const char *at = line + strspn(line, " ");
    for (const char *word = NULL; (word = strstr(at, "STEP")); at = word + strlen("STEP")) {
        text_printf(&body, "%.*s%sn", (int)(word - at), at, isalpha(word[-1]) ? "##" : "");
    }
    text_printf(&body, "%s\n", at);
    text definition = {0};
    for (char letter = 'A'; name->length == 0; letter++) {
        text_printf(&definition, "#define STEP_%c(n) ", letter);
        const char *const known = strstr(text_string(out), definition.bytes);
        if (!known || strncmp(known + definition.length, body.bytes, body.length) == 0) {
            text_printf(name, "STEP_%c", letter);
            text_add(&definition, body.bytes);
            define_once(out, &definition);
        }
        text_clear(&definition);
    }
    text_free(&definition);
    text_free(&body);
}

void add_rolled_up(text *out, const char *line, const char *base, int64_t first, int64_t end) {
    text name = {0};
    text definition = {0};
    text uses = {0};
    define_step(out, line, &name);
    if (first == 0 && end <= MOST_LISTED_STEPS && !*base) {
        text_add(&definition, "#define EACH(f)");
        for (; first < end; first++) {
            text_printf(&definition, " f(%" PRId64 ")%s", first, first + 1 == end ? "\n" : "");
        }
        define_once(out, &definition);
        text_printf(&uses, "EACH(%s)", name.bytes);
    }
    for (int64_t times = 1; first < end; first += times) {
        for (times = 1; 4 * times <= end - first; times *= 4) {
            text_printf(&definition, "#define TIMES_%" PRId64 "(f, n)", 4 * times);
            for (int64_t at = 0; at < 4 * times; at += times) {
                text_printf(&definition, times > 1 ? " TIMES_%" PRId64 "(f, " : " f(", times);
                text_printf(&definition, at > 0 ? "n + %" PRId64 ")" : "n)", at);
            }
            text_add(&definition, "\n");
            define_once(out, &definition);
        }
        text_add(&uses, uses.length > 0 ? " " : "");
        if (times > 1) {
            text_printf(&uses, "TIMES_%" PRId64 "(%s, %s%" PRId64 ")", times, name.bytes, base,
                        first);
        } else {
            text_printf(&uses, "%s(%s%" PRId64 ")", name.bytes, base, first);
        }
    }
    text_printf(out, "%.*s%s\n", (int)strspn(line, " "), line, uses.bytes);
    text_free(&name);
    text_free(&definition);
    text_free(&uses);
}
