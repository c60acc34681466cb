#include "reproduce/shrink.h"

#include <string.h>

#include "os/os.h"

enum { TELLING_STREAK = 3, GROWTH = 16, MOST_SAMPLES_IN_A_TRY = 4096, MOST_RUNGS = 64 };

frequency find_frequency(probing *self, const invocation *point, result *row) {
    frequency seen = {.samples = 1};
    const int needed = row->status == STATUS_TIMEOUT ? 1 : TELLING_STREAK;
    int streak = 0;
    do {
        const int64_t start = os_now_ns();
        const probe_verdict verdict = probe(self, point, seen.samples, row);
        if (verdict == PROBE_FAILS) {
            // A worker that died has not said in which run.
            const int64_t run = row->samples > 0 ? row->samples : (seen.samples + 1) / 2;
            seen.failures++;
            seen.runs += run;
            streak++;
            continue;
        }
        seen.runs += verdict == PROBE_PASSES ? seen.samples + 1 : 0;
        streak = 0;
        // The next try may take a quarter of the time that is left.
        const int64_t now = os_now_ns();
        const int64_t growth = MIN(GROWTH, (self->deadline_ns - now) / 4 / MAX(now - start, 1));
        if (verdict != PROBE_PASSES || growth < 2 || seen.samples >= MOST_SAMPLES_IN_A_TRY) {
            break;
        }
        seen.samples = MIN(seen.samples * growth, MOST_SAMPLES_IN_A_TRY);
    } while (streak < needed && probing_has_time(self));
    seen.is_occasional = seen.runs > seen.failures;
    if (seen.is_occasional && seen.failures > 0) {
        seen.samples = MIN(8 * seen.runs / seen.failures, MOST_SAMPLES_IN_A_TRY);
    }
    return seen;
}

typedef struct {
    probing *probing;
    int64_t samples;
    invocation *point;
    result *row;
    string_list passed, otherwise; // the points that did not fail, as typed
} shrinking;

static invocation lowered(const invocation *point, const char *name, int64_t value) {
    invocation smaller = invocation_copy(point);
    invocation_set(&smaller, invocation_find(point, name), value);
    // With a size, the benchmark works out the global size that goes with the rest.
    if (strcmp(name, "global") != 0 && invocation_find(point, "size") < point->names.count) {
        invocation_drop(&smaller, "global");
    }
    return smaller;
}

static bool has_point(const string_list *list, const invocation *point) {
    text typed = {0};
    invocation_add(&typed, point);
    const bool found = string_list_find(list, typed.bytes) < list->count;
    text_free(&typed);
    return found;
}

// If the failure stays, the point becomes the lowered one.
static bool try_value(shrinking *s, const char *name, int64_t value) {
    invocation tried = lowered(s->point, name, value);
    bool fails = false;
    if (probing_has_time(s->probing) && !has_point(&s->passed, &tried) &&
        !has_point(&s->otherwise, &tried)) {
        const probe_verdict verdict = probe(s->probing, &tried, s->samples, s->row);
        text typed = {0};
        invocation_add(&typed, &tried);
        fails = verdict == PROBE_FAILS;
        if (!fails) {
            string_list_add(verdict == PROBE_PASSES ? &s->passed : &s->otherwise, typed.bytes);
        }
        text_free(&typed);
    }
    invocation_free(fails ? s->point : &tried);
    *s->point = fails ? tried : *s->point;
    return fails;
}

// The values to try below the option's own, in rising order. They are powers of two. A size or an
// offset that is no whole number of words stays so, since that is often why it fails.
static size_t ladder(const invocation *point, size_t at, int64_t rungs[MOST_RUNGS]) {
    const char *const name = point->names.items[at];
    const int64_t value = invocation_number(point, at);
    const bool is_offset = strcmp(name, "offset") == 0;
    const int64_t odd = is_offset || strcmp(name, "size") == 0 ? value % 4 : 0;
    const bool follows_size =
        strcmp(name, "global") == 0 && invocation_find(point, "size") < point->names.count;
    size_t count = 0;
    if (value <= 0 || value > INT64_MAX / 2 || follows_size || strcmp(name, "value") == 0) {
        return 0;
    }
    if (is_offset) {
        rungs[count++] = 0;
    }
    if (odd > 0 && odd < value) {
        rungs[count++] = odd;
    }
    for (int64_t power = odd > 0 ? 4 : 1; power + odd < value; power *= 2) {
        rungs[count++] = power + odd;
    }
    return count;
}

// Each try may compile a kernel. Most numbers other than the size have no bearing on a failure, so
// their least value is tried first. Bisecting starts once the next rung down has shown a gain.
static bool lower(shrinking *s, const char *name) {
    int64_t rungs[MOST_RUNGS];
    const size_t at = invocation_find(s->point, name);
    size_t high = at < s->point->names.count ? ladder(s->point, at, rungs) : 0;
    if (high > 0 && strcmp(name, "size") != 0 && try_value(s, name, rungs[0])) {
        return true;
    }
    if (high == 0 || !try_value(s, name, rungs[--high])) {
        return false;
    }
    for (size_t low = 0; low < high;) {
        const size_t middle = (low + high) / 2;
        if (try_value(s, name, rungs[middle])) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return true;
}

static void tell(const shrinking *s, const invocation *original, text *story) {
    text changes = {0};
    text limits = {0};
    for (size_t at = 0; at < s->point->names.count; at++) {
        const char *const name = s->point->names.items[at];
        const char *const before = original->values.items[invocation_find(original, name)];
        if (strcmp(before, s->point->values.items[at]) != 0) {
            text_join(&changes, ", ", "--");
            text_printf(&changes, "%s %s", name, before);
        }
        int64_t rungs[MOST_RUNGS];
        const size_t count = ladder(s->point, at, rungs);
        if (count > 0) {
            invocation next = lowered(s->point, name, rungs[count - 1]);
            if (has_point(&s->passed, &next)) {
                text_printf(&limits, " It fails with --%s %s, and passes with %s.", name,
                            s->point->values.items[at],
                            next.values.items[invocation_find(&next, name)]);
            }
            invocation_free(&next);
        }
    }
    text_printf(story,
                changes.length > 0 ? "It was shrunk from %s.%s"
                                   : "%sNo smaller point that was tried has the failure.%s",
                text_string(&changes), text_string(&limits));
    text_add(story, probing_has_time(s->probing)
                        ? ""
                        : " Shrinking stopped early, for lack of time or at a hang.");
    text_free(&changes);
    text_free(&limits);
}

void shrink(probing *self, invocation *point, int64_t samples, result *row, text *story) {
    invocation original = invocation_copy(point);
    shrinking s = {self, samples, point, row};
    // The size comes first in a command, and makes every later try quicker. A smaller shape may
    // then allow a smaller size.
    for (bool gained = true; gained;) {
        gained = false;
        for (size_t i = 0; i < original.names.count; i++) {
            gained |= lower(&s, original.names.items[i]);
        }
    }
    tell(&s, &original, story);
    string_list_free(&s.passed);
    string_list_free(&s.otherwise);
    invocation_free(&original);
}
