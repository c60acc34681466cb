#include "compare/gate.h"

#include <math.h>
#include <stdlib.h>

#include "compare/views.h"
#include "dataset/point.h"

enum { MOST_NAMED = 5 };
#define BUSY_NOISE 1.1

typedef struct {
    size_t judged, slower, failing, doubtful, too_few, gone;
    size_t unmatched_groups;
} tally;

static void name_culprit(const comparison *c, const line *l, size_t g, const tally *so_far) {
    if (so_far->slower + so_far->failing > MOST_NAMED) {
        return;
    }
    const entry *const e = &l->entries[g];
    text name = {0};
    add_line_name(&name, c, l, e);
    if (e->verdict == VERDICT_SLOWER) {
        text_add(&name, ": slower, at ");
        add_ratio(&name, e->ratio);
    } else {
        text_printf(&name, ": was ok, now %s",
                    e->best && !entry_has_figure(e) ? STATUS_NAMES[e->best->row.status] : "fails");
    }
    complain("%s: %s", c->groups[g].name, text_string(&name));
    text_free(&name);
}

// The median over a group's points. NAN if none has enough repeats.
static double typical_noise(const comparison *c, size_t g) {
    double *const noises = allocate(c->line_count, sizeof *noises);
    size_t count = 0;
    for (const line *l = c->lines; l < c->lines + c->line_count; l++) {
        const entry *const e = &l->entries[g];
        if (entry_has_figure(e) && e->best->repeats >= LEAST_REPEATS) {
            noises[count++] = noise_of(e->best);
        }
    }
    const double typical = median_of(noises, count);
    free(noises);
    return typical;
}

// On a busy machine some points have three repeats that agree by chance. Only the other points
// show how little that means.
static void remark_if_busy(const comparison *c, size_t g) {
    const double before = c->against_median ? NAN : typical_noise(c, c->groups[g].family);
    const double noise = fmax(before, typical_noise(c, g));
    if (noise > BUSY_NOISE) {
        complain("%s: a typical point's repeats differ by %.0f%%%s, so other work on the machine "
                 "may explain the slowdown. Measure both sides on a quiet one.",
                 c->groups[g].name, 100 * (noise - 1), noise == before ? " in the baseline" : "");
    }
}

static void count_group(const comparison *c, size_t g, tally *t) {
    const size_t slower_before = t->slower;
    size_t matched = 0;
    for (const line *l = c->lines; l < c->lines + c->line_count; l++) {
        const entry *const e = &l->entries[g];
        const bool failing = has_newly_failed(c, l, g);
        const bool compared = !isnan(e->ratio);
        matched += failing || compared;
        t->failing += failing;
        t->slower += !failing && e->verdict == VERDICT_SLOWER;
        t->judged += e->verdict != VERDICT_NONE;
        t->doubtful += e->verdict == VERDICT_INCONCLUSIVE &&
                       1 / e->ratio > 1 + c->settings->threshold_percent / 100;
        t->too_few += compared && e->verdict == VERDICT_NONE;
        t->gone += e->baseline_has_figure && !failing && !entry_has_figure(e);
        if (failing || e->verdict == VERDICT_SLOWER) {
            name_culprit(c, l, g, t);
        }
    }
    if (t->slower > slower_before) {
        remark_if_busy(c, g);
    }
    if (matched == 0) {
        t->unmatched_groups++;
        complain("%s has no point that is ok in its baseline. Run both with the same options and "
                 "kernel.",
                 c->groups[g].name);
    }
}

static tally count_all(const comparison *c) {
    tally t = {0};
    for (size_t place = 0; place < c->group_count; place++) {
        const size_t g = c->order[place];
        if (family_size(c, c->groups[g].family) > 1) {
            if (c->against_median || c->groups[g].family != g) {
                count_group(c, g, &t);
            }
        } else if (group_has_vanished(c, g)) {
            t.unmatched_groups++;
            complain("%s is in the baseline only. Is the device gone? --where can leave it out.",
                     c->groups[g].name);
        } else if (!c->groups[g].is_host) {
            complain("%s has nothing to be compared with", c->groups[g].name);
        }
    }
    return t;
}

exit_status gate(const comparison *c) {
    // Otherwise the devices of the remaining file would pass for before and after.
    if (c->in->empty_files > 0 || (c->in->files.count > 1 && c->in->files_with_matches == 1)) {
        complain("the gate trips: no points match, because a file has no rows to compare");
        return EXIT_FAILED_ROW;
    }
    const tally t = count_all(c);
    if (t.gone > 0) {
        complain(
            "not compared: %zu point%s that the baseline has as ok and the other side skips or "
            "lacks",
            t.gone, plural(t.gone));
    }
    if (t.doubtful > 0) {
        complain("inconclusive: %zu point%s with a slower median but repeats too unsteady to tell. "
                 "More repeats or a quieter machine would settle it.",
                 t.doubtful, plural(t.doubtful));
    }
    const bool tripped = t.slower + t.failing + t.unmatched_groups > 0;
    if (t.too_few > 0 && (t.judged == 0 || !tripped)) {
        complain("the gate needs %d repeats a side, and %zu of %zu matching points have fewer. "
                 "Measure both sides with --repeat %d.",
                 LEAST_REPEATS, t.too_few, t.too_few + t.judged, LEAST_REPEATS);
        return EXIT_BAD_INPUT;
    }
    if (t.judged + t.failing == 0) {
        complain("the gate trips: no points match. It needs two runs of the same points.");
        return EXIT_FAILED_ROW;
    }
    complain("the gate %s: %zu of %zu points slower by more than %g%%, %zu newly failing%s",
             tripped ? "trips" : "passes", t.slower, t.judged, c->settings->threshold_percent,
             t.failing, t.unmatched_groups > 0 ? ", and a group that matches nothing" : "");
    return tripped ? EXIT_FAILED_ROW : EXIT_OK;
}
