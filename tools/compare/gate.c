#include "compare/gate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/junit.h"
#include "compare/steps.h"
#include "compare/views.h"
#include "dataset/anonymous.h"
#include "dataset/point.h"
#include "formats/output.h"

#define OF_THE_WHOLE "points can be compared" // the test case for all that is not one point's

enum { MOST_NAMED = 5 };

// What became of one point in one group.
typedef enum {
    POINT_NEW, // the baseline has no figure for it
    POINT_GOOD,
    POINT_SLOWER,
    POINT_FAILING,
    POINT_MISSING,
    POINT_INCONCLUSIVE,
    POINT_FEW_REPEATS,
    POINT_KNOWN,       // would count against the gate, but for --known
    POINT_HOST_SLOWER, // beside devices, so the driver is not the cause
    FATE_COUNT
} fate;

typedef struct {
    const comparison *c;
    const gate_settings *settings;
    bool has_devices;
    size_t fates[FATE_COUNT];
    size_t expected, matched, judged; // points with a baseline; that ran; that have a verdict
    size_t tripping, lost_groups;
    size_t leaning;         // inconclusive points whose ratio is slower than the threshold
    double *repeats_needed; // for each inconclusive point
    junit xml;
    const group *public_groups; // as the XML names them
    arena memory;
} tally;

static void load_known(numbering *known, const char *path) {
    input in = {0};
    string_list_add(&in.files, path);
    dataset data = {0};
    dataset_load(&data, &in, &(pooling){.per_setup = true});
    for (size_t i = 0; i < data.count; i++) {
        const result *const row = &data.items[i].row;
        numbering_of(known, hash_string(0, row->device));
        if (status_is_failure(row->status) || data.items[i].ends_skipped) {
            const uint64_t point = result_point_hash(row) + !status_is_failure(row->status);
            numbering_of(known, point);
            numbering_of(known, hash_string(point, row->device));
        }
    }
    dataset_free(&data);
    input_free(&in);
}

// Whether the point failed, or else was skipped, on a device of this name or, if the file has none,
// on any.
static bool is_known_to_fail(const numbering *known, const result *row, bool by_skipping) {
    const uint64_t point = result_point_hash(row) + by_skipping;
    const bool has_device = numbering_find(known, hash_string(0, row->device)) != ABSENT;
    return numbering_find(known, has_device ? hash_string(point, row->device) : point) != ABSENT;
}

static fate plain_fate(const comparison *c, const line *l, size_t g) {
    static const fate BY_VERDICT[VERDICT_COUNT] = {POINT_FEW_REPEATS, POINT_INCONCLUSIVE,
                                                   POINT_GOOD, POINT_GOOD, POINT_SLOWER};
    const entry *const e = &l->entries[g];
    return !e->baseline_has_figure                      ? POINT_NEW
           : has_newly_failed(c, l, g)                  ? POINT_FAILING
           : isnan(e->ratio) || !group_is_subject(c, g) ? POINT_MISSING
                                                        : BY_VERDICT[e->judged.verdict];
}

static bool trips(const tally *t, fate f) {
    return f == POINT_SLOWER || f == POINT_FAILING ||
           (t->settings->strict && (f == POINT_MISSING || f == POINT_INCONCLUSIVE));
}

static bool is_skipped(const entry *e) {
    return e->best && e->best->ends_skipped && e->failed == 0;
}

static fate excuse(const tally *t, fate f, const result *row, const entry *e) {
    if (t->has_devices && is_host_row(row) && (f == POINT_SLOWER || f == POINT_INCONCLUSIVE)) {
        return f == POINT_SLOWER ? POINT_HOST_SLOWER : POINT_GOOD;
    }
    const numbering *const known = &t->settings->known;
    const bool is_known = is_known_to_fail(known, row, false) ||
                          (is_skipped(e) && is_known_to_fail(known, row, true));
    return trips(t, f) && is_known ? POINT_KNOWN : f;
}

static void add_fate(text *out, fate plain, const entry *e) {
    const char *const status = e->best && !entry_has_figure(e) ? STATUS_NAMES[e->best->row.status]
                               : is_skipped(e)                 ? "skipped"
                               : plain == POINT_FAILING        ? "fails"
                                                               : "missing";
    if (plain == POINT_NEW) {
        text_add(out, "the baseline has no figure for it");
    } else if (plain == POINT_FAILING || plain == POINT_MISSING) {
        text_printf(out, "was ok, now %s", status);
    } else if (plain == POINT_FEW_REPEATS) {
        text_printf(out, "under %d repeats a side", LEAST_REPEATS);
    } else {
        text_printf(out, "%s, at ", VERDICT_NAMES[e->judged.verdict]);
        add_ratio(out, e->ratio);
        text_add(out, " (");
        add_interval(out, &e->judged);
        text_add(out, e->is_of_newest_runs ? "), going by its newest rows" : ")");
    }
    if (e->judged.repeats_needed > 0) {
        text_printf(out, ", needs about %zu repeats", e->judged.repeats_needed);
    }
}

static void count_point(tally *t, const line *l, size_t g) {
    const entry *const e = &l->entries[g];
    const group *const owner = &t->c->groups[g];
    const result *const row = e->best ? &e->best->row : &l->key;
    const fate plain = plain_fate(t->c, l, g);
    const fate f = excuse(t, plain, row, e);
    t->expected += plain != POINT_NEW;
    t->matched += plain != POINT_NEW && plain != POINT_MISSING;
    t->judged += e->judged.verdict != VERDICT_NONE;
    t->tripping += trips(t, f);
    if (f == POINT_INCONCLUSIVE) {
        const size_t needed = e->judged.repeats_needed;
        t->repeats_needed = room_for_one_more(t->repeats_needed, t->fates[f], sizeof(double));
        t->repeats_needed[t->fates[f]] = needed > 0 ? (double)needed : INFINITY;
        t->leaning += 1 / e->ratio > 1 + t->c->settings->threshold_percent / 100;
    }
    t->fates[f]++;
    text name = {0};
    text message = {0};
    add_line_name(&name, t->c, l, e);
    text_add(&message, f == POINT_KNOWN ? "known: " : f == POINT_HOST_SLOWER ? "host code: " : "");
    add_fate(&message, plain, e);
    if ((e->failed > 0 || is_skipped(e)) && *row->detail) {
        text_printf(&message, ": %s", row->detail);
    }
    const bool excused = f == POINT_KNOWN || f == POINT_HOST_SLOWER;
    if (trips(t, f) ? t->tripping <= MOST_NAMED : excused && t->fates[f] <= MOST_NAMED) {
        complain("%s: %s: %s", owner->name, name.bytes, message.bytes);
    }
    const bool passed = f == POINT_GOOD && plain == POINT_GOOD;
    const char *const host = t->settings->show_hosts ? "" : row->host;
    junit_add_case(&t->xml,
                   trips(t, f) ? CASE_FAILURE
                   : passed    ? CASE_PASSED
                               : CASE_SKIPPED,
                   row->benchmark, hide_host(&t->memory, name.bytes, host, !*l->device),
                   hide_host(&t->memory, message.bytes, host, false));
    text_free(&name);
    text_free(&message);
}

// Tells of what is wrong with the whole comparison.
static PRINTF_LIKE(3) void object(tally *t, case_kind kind, const char *format, ...) {
    text message = {0};
    va_list args;
    va_start(args, format);
    text_vprintf(&message, format, args);
    va_end(args);
    complain("%s", message.bytes);
    junit_add_case(&t->xml, kind, "clsweep", OF_THE_WHOLE, message.bytes);
    text_free(&message);
}

static void count_group(tally *t, size_t g) {
    const comparison *const c = t->c;
    const group *const counted = &c->groups[g];
    const bool alone = family_size(c, counted->family) == 1;
    const bool vanished = group_has_vanished(c, g);
    if (alone && !vanished && !counted->is_host) {
        complain("%s has nothing to be compared with", counted->name);
    }
    if (!vanished && (alone || !group_is_subject(c, g))) {
        return;
    }
    const size_t matched_before = t->matched;
    for (const line *l = c->lines; WITHIN(l, c->lines, c->line_count); l++) {
        if (l->entries[g].best || l->entries[g].baseline_has_figure) {
            count_point(t, l, g);
        }
    }
    if (t->matched == matched_before && !(vanished && counted->is_host)) {
        t->lost_groups++;
        const char *const why =
            vanished ? "is in the baseline only. Is the device gone? --where can leave it out."
                     : "has no point that is ok in its baseline. Run both with the same options "
                       "and kernel.";
        complain("%s %s", counted->name, why);
        text message = {0};
        text_printf(&message, "%s %s", t->public_groups[g].name, why);
        junit_add_case(&t->xml, CASE_FAILURE, "clsweep", OF_THE_WHOLE, message.bytes);
        text_free(&message);
    }
    junit_end_suite(&t->xml, t->public_groups[g].name);
}

static void remark(const tally *t) {
    const size_t *const n = t->fates;
    if (n[POINT_MISSING] > 0) {
        complain("not compared: %zu point%s of the %zu that the baseline has as ok, now missing%s",
                 n[POINT_MISSING], plural(n[POINT_MISSING]), t->expected,
                 t->settings->strict ? "" : ". --strict would trip on that.");
    }
    if (n[POINT_INCONCLUSIVE] > 0) {
        const double needed = ceil(median_of(t->repeats_needed, n[POINT_INCONCLUSIVE]));
        text advice = {0};
        if (isfinite(needed)) {
            text_printf(&advice, " About %.0f repeats a side would settle %s.", needed,
                        n[POINT_INCONCLUSIVE] > 1 ? "half of them" : "it");
        }
        complain("inconclusive: %zu point%s, %zu with a slower median.%s", n[POINT_INCONCLUSIVE],
                 plural(n[POINT_INCONCLUSIVE]), t->leaning, text_string(&advice));
        text_free(&advice);
    }
    if (n[POINT_KNOWN] > 0) {
        complain("known: %zu point%s that also failed in %s", n[POINT_KNOWN],
                 plural(n[POINT_KNOWN]), t->settings->known_path);
    }
    if (n[POINT_HOST_SLOWER] > 0) {
        complain("host code is slower on %zu point%s, although it uses no driver. That is a sign "
                 "that the machine changed, and does not trip the gate.",
                 n[POINT_HOST_SLOWER], plural(n[POINT_HOST_SLOWER]));
    }
}

static exit_status decide(tally *t) {
    const size_t *const n = t->fates;
    const bool tripped = t->tripping + t->lost_groups > 0;
    if (n[POINT_FEW_REPEATS] > 0 && (t->judged == 0 || !tripped)) {
        object(t, CASE_ERROR,
               "the gate needs %d repeats a side, and %zu of %zu matching points have fewer. "
               "Measure both sides with --repeat %d.",
               LEAST_REPEATS, n[POINT_FEW_REPEATS], n[POINT_FEW_REPEATS] + t->judged,
               LEAST_REPEATS);
        return EXIT_BAD_INPUT;
    }
    if (t->matched == 0) {
        object(t, CASE_FAILURE,
               "the gate trips: no points match. It needs two runs of the same points.");
        return EXIT_FAILED_ROW;
    }
    text more = {0};
    if (!tripped && 2 * n[POINT_INCONCLUSIVE] > t->judged) {
        complain(
            "the gate cannot tell: %zu of %zu points are inconclusive. It does not trip, since "
            "none is shown to be over %g%% slower or newly fails. --strict would trip.",
            n[POINT_INCONCLUSIVE], t->judged, t->c->settings->threshold_percent);
        return EXIT_OK;
    }
    if (t->settings->strict) {
        text_printf(&more, ", %zu missing, %zu inconclusive", n[POINT_MISSING],
                    n[POINT_INCONCLUSIVE]);
    } else if (n[POINT_INCONCLUSIVE] > 0) {
        text_printf(&more, ", %zu inconclusive", n[POINT_INCONCLUSIVE]);
    }
    complain("the gate %s: %zu of %zu points slower by more than %g%%, %zu newly failing%s%s",
             tripped ? "trips" : "passes", n[POINT_SLOWER], t->judged,
             t->c->settings->threshold_percent, n[POINT_FAILING], text_string(&more),
             t->lost_groups > 0 ? ", and a group that matches nothing" : "");
    text_free(&more);
    return tripped ? EXIT_FAILED_ROW : EXIT_OK;
}

static exit_status finish(tally *t, exit_status status) {
    junit_end_suite(&t->xml, "the gate");
    junit_finish(&t->xml, t->settings->junit_path);
    free(t->repeats_needed);
    arena_free(&t->memory);
    return status;
}

exit_status gate_trip(const gate_settings *settings, const char *why) {
    tally t = {.settings = settings};
    object(&t, CASE_FAILURE, "the gate trips: %s", why);
    return finish(&t, EXIT_FAILED_ROW);
}

exit_status gate(const comparison *c, const gate_settings *settings) {
    // Otherwise the devices of the remaining file would pass for before and after.
    if (c->in->empty_files > 0 || (c->in->files.count > 1 && c->in->files_with_matches == 1)) {
        return gate_trip(settings, "no points match, because a file has no rows to compare");
    }
    tally t = {.c = c, .settings = settings};
    t.public_groups = settings->show_hosts ? c->groups : groups_without_hosts(c, &t.memory);
    for (size_t i = 0; i < c->data->count; i++) {
        t.has_devices |= !is_host_row(&c->data->items[i].row);
    }
    for (size_t place = 0; place < c->group_count; place++) {
        count_group(&t, c->order[place]);
    }
    remark(&t);
    return finish(&t, decide(&t));
}

bool gate_is_on(const gate_settings *settings) {
    return !isnan(settings->fail_slower) || settings->strict || settings->known_path ||
           settings->junit_path;
}

void gate_prepare(gate_settings *settings) {
    const char *const xml = settings->junit_path;
    if (xml && strcmp(xml, "-") == 0) {
        die(EXIT_BAD_INPUT, "--junit needs a file, because standard output has the comparison");
    }
    if (settings->known_path) {
        output_protect(settings->known_path);
        load_known(&settings->known, settings->known_path);
    }
    if (xml) {
        output_check(xml);
    }
}
