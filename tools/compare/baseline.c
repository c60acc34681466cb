#include "compare/steps.h"

#include <stdlib.h>
#include <string.h>

#include "dataset/point.h"

static _Noreturn void refuse_baseline(const comparison *c, const bool *named, const char *why) {
    enum { MOST_LISTED = 20 };
    text list = {0};
    for (size_t g = 0, listed = 0; g < c->group_count && listed <= MOST_LISTED; g++) {
        if (!named || named[g]) {
            text_printf(&list, "\n  %s", listed++ < MOST_LISTED ? c->groups[g].name : "...");
        }
    }
    die(EXIT_BAD_INPUT, "--baseline '%s' %s:%s", c->settings->baseline, why, text_string(&list));
}

typedef enum { BY_NAME, BY_TRAIT, BY_PART, CLOSENESS_COUNT } closeness;

static bool answers_to(const comparison *c, const group *g, const char *wanted, closeness how) {
    const result *const row = &g->first->row;
    const char *const traits[] = {
        g->name,     row->label,      row->host,        row->device,
        row->driver, row->device_bus, row->device_type, input_file_name(c->in, g->first->file)};
    const size_t count = how == BY_NAME || c->settings->by.count > 0 ? 1 : COUNT_OF(traits);
    for (size_t i = 0; i < count && *wanted; i++) {
        if (how == BY_PART ? find_in_any_case(traits[i], wanted) != NULL
                           : strcasecmp(traits[i], wanted) == 0) {
            return true;
        }
    }
    return false;
}

// Marks the groups that --baseline names. The closest kind of match that a device has counts, and
// the host variants of the same run follow it.
static void mark_named(const comparison *c, bool *named) {
    bool found[2] = {false, false};
    text wanted = {0};
    text_add_without_home(&wanted, c->settings->baseline); // as the files' names are
    for (int how = 0; how < CLOSENESS_COUNT; how++) {
        const bool settled[2] = {found[0], found[1]};
        for (size_t g = 0; g < c->group_count; g++) {
            const bool is_host = c->groups[g].is_host;
            if (!settled[is_host] &&
                answers_to(c, &c->groups[g], text_string(&wanted), (closeness)how)) {
                named[g] = found[is_host] = true;
            }
        }
    }
    text_free(&wanted);
    if (!found[0] && !found[1]) {
        refuse_baseline(c, NULL, "is not median and names none of the groups");
    }
}

static bool same_run(const group *a, const group *b) {
    return a->first->file == b->first->file &&
           strcmp(a->first->row.label, b->first->row.label) == 0;
}

// From the surest sign that two groups are one device to the weakest. A new driver may renumber or
// rename a device, and a CI job runs on a new host each time.
typedef enum { SAME_DEVICE, SAME_MODEL_AND_INDEX, SAME_MODEL, SAME_PLACE, KINSHIP_COUNT } kinship;

static bool are_kin(const group *left, const group *right, kinship how) {
    const result *const a = &left->first->row;
    const result *const b = &right->first->row;
    if (how == SAME_DEVICE) {
        return strcmp(a->host, b->host) == 0 && order_devices(a, b) == 0;
    }
    // Two cards measured in one go are not before and after.
    if (left->is_host != right->is_host ||
        (same_run(left, right) && strcmp(a->host, b->host) == 0 &&
         (how == SAME_PLACE || strcmp(a->driver, b->driver) == 0))) {
        return false;
    }
    if (how == SAME_PLACE) {
        return a->device_index == b->device_index && strcmp(a->host, b->host) == 0 &&
               strcmp(a->device_type, b->device_type) == 0;
    }
    return strcmp(a->device, b->device) == 0 &&
           (how == SAME_MODEL || a->device_index == b->device_index);
}

// Gives each group of one kind a baseline of its own device, if it has one. True if any has.
static bool pair_by_device(comparison *c, bool hosts, const bool *named, bool any_named) {
    bool *const paired = arena_take(&c->memory, c->group_count * sizeof *paired);
    bool any = false;
    for (int how = 0; how < KINSHIP_COUNT; how++) {
        for (size_t g = 0; g < c->group_count; g++) {
            const size_t end = any_named ? c->group_count : g;
            for (size_t b = 0; c->groups[g].is_host == hosts && !paired[g] && !named[g] && b < end;
                 b++) {
                if ((any_named ? named[b] : c->groups[b].family == b) &&
                    are_kin(&c->groups[b], &c->groups[g], (kinship)how)) {
                    c->groups[g].family = b;
                    any = paired[g] = paired[b] = true;
                }
            }
        }
    }
    return any;
}

static void choose_for_kind(comparison *c, bool hosts, const bool *named) {
    size_t first = SIZE_MAX;
    size_t named_count = 0;
    for (size_t g = c->group_count; g-- > 0;) {
        if (c->groups[g].is_host == hosts && (named[g] || named_count == 0)) {
            first = g;
            named_count += named[g];
        }
    }
    const bool by_device =
        c->settings->by.count == 0 && (c->settings->own_device || named_count > 1);
    if (by_device && (pair_by_device(c, hosts, named, named_count > 0) || hosts)) {
        return;
    }
    if (named_count > 1) {
        refuse_baseline(c, named, "names several groups. Choose one");
    }
    for (size_t g = 0; g < c->group_count; g++) {
        if (c->groups[g].is_host == hosts) {
            c->groups[g].family = first;
        }
    }
}

// A median over unlike devices would flag every card of the slower model. So each model with
// enough groups for a median is a family, and the rest make one more.
static void gather_by_model(comparison *c) {
    enum { LEAST_FOR_MEDIAN = 3 };
    numbering models = {0};
    size_t *const sizes = arena_take(&c->memory, c->group_count * sizeof *sizes);
    for (group *g = c->groups; WITHIN(g, c->groups, c->group_count); g++) {
        const char *const model = c->settings->by.count > 0 ? "" : g->first->row.device;
        g->family = numbering_of(&models, hash_string(g->is_host, model));
        sizes[g->family]++;
    }
    numbering_free(&models);
    const group **const firsts = arena_take(&c->memory, (c->group_count + 2) * sizeof *firsts);
    for (group *g = c->groups; WITHIN(g, c->groups, c->group_count); g++) {
        const size_t key = sizes[g->family] >= LEAST_FOR_MEDIAN ? 2 + g->family : g->is_host;
        firsts[key] = firsts[key] ? firsts[key] : g;
        g->family = (size_t)(firsts[key] - c->groups);
    }
}

// The first group is the baseline by default. Say so where "first" is not what the user may think.
static void check_default_order(const comparison *c) {
    for (const group *g = c->groups; WITHIN(g, c->groups, c->group_count) && !g->is_host; g++) {
        const group *const baseline = &c->groups[g->family];
        if (g == baseline || (same_run(g, baseline) && !are_kin(g, baseline, SAME_DEVICE))) {
            continue;
        }
        if (g->first->section == baseline->first->section && !(g->started && baseline->started)) {
            complain("the dates in `started` do not tell whether %s or %s came first. %s.",
                     baseline->name, g->name,
                     c->settings->fixed_baseline
                         ? "To choose, give each a file of its own and name the older first"
                         : "Choose with --baseline");
            if (c->settings->own_device) {
                _Exit(EXIT_BAD_INPUT);
            }
            return;
        }
        if (c->settings->own_device && g->started && g->started < baseline->started) {
            complain("the baseline, %s, was measured after %s. Is the older file named first?",
                     baseline->name, g->name);
            return;
        }
    }
}

void choose_baselines(comparison *c) {
    c->against_median = c->settings->baseline && strcasecmp(c->settings->baseline, "median") == 0;
    if (c->against_median) {
        gather_by_model(c);
        return;
    }
    bool *const named = arena_take(&c->memory, c->group_count * sizeof *named);
    if (c->settings->baseline) {
        mark_named(c, named);
    }
    choose_for_kind(c, false, named);
    choose_for_kind(c, true, named);
    if (!c->settings->baseline && c->settings->by.count == 0) {
        check_default_order(c);
    }
}

bool group_has_vanished(const comparison *c, size_t g) {
    if (group_is_subject(c, g) || family_size(c, g) > 1) {
        return false;
    }
    bool with_baselines = false;
    for (size_t other = 0; other < c->group_count; other++) {
        const group *const subject = &c->groups[other];
        if (subject->family != other && same_run(subject, &c->groups[g]) &&
            !same_run(subject, &c->groups[subject->family])) {
            return false;
        }
        with_baselines |=
            subject->family != other && same_run(&c->groups[subject->family], &c->groups[g]);
    }
    return with_baselines;
}
