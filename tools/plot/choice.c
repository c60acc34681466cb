#include "plot/kinds.h"

#include <math.h>
#include <stdlib.h>

#include "dataset/point.h"
#include "survey/survey.h"

enum { MOST_BY_DEFAULT = 15, MOST_BY_THEMSELVES = 6 };

static int by_point(const void *a, const void *b) {
    return order_points(&(*(const measurement *const *)a)->row,
                        &(*(const measurement *const *)b)->row);
}

// The caller frees the items. A group that does not exist has none.
static selection select_groups(const comparison *c, const size_t *groups, size_t count) {
    selection s = {0};
    for (size_t i = 0; i < c->data->count; i++) {
        for (size_t at = 0; at < count; at++) {
            if (c->group_of[i] == groups[at]) {
                s.items = room_for_one_more(s.items, s.count, sizeof *s.items);
                s.items[s.count++] = &c->data->items[i];
            }
        }
    }
    if (s.count > 0) {
        qsort(s.items, s.count, sizeof *s.items, by_point);
    }
    return s;
}

// The one whose figures are nearest to their medians.
static size_t most_typical(const comparison *c, const size_t *groups, size_t count) {
    size_t nearest = groups[0];
    double least = INFINITY;
    for (const size_t *g = groups; WITHIN(g, groups, count); g++) {
        double sum = 0;
        size_t ratios = 0;
        for (const line *l = c->lines; WITHIN(l, c->lines, c->line_count); l++) {
            const double ratio = l->entries[*g].ratio;
            sum += ratio > 0 ? fabs(log(ratio)) : 0;
            ratios += ratio > 0;
        }
        if (ratios > 0 && c->groups[*g].missing == 0 && sum / (double)ratios < least) {
            least = sum / (double)ratios;
            nearest = *g;
        }
    }
    return nearest;
}

// All in their own order, or the worst of a fleet and a typical one to set them against.
// Fills `groups`, which has room for all, and returns how many devices there are.
static size_t choose_devices(const comparison *c, size_t *groups) {
    size_t count = 0;
    for (size_t g = 0; g < c->group_count; g++) {
        count += !c->groups[g].is_host;
    }
    const bool is_fleet = count > MOST_DEVICES_IN_A_PICTURE;
    for (size_t place = 0, taken = 0; place < c->group_count; place++) {
        const size_t g = is_fleet ? c->order[place] : place;
        groups[taken] = g;
        taken += !c->groups[g].is_host;
    }
    if (is_fleet) {
        const size_t last = MOST_DEVICES_IN_A_PICTURE - 1;
        groups[last] = most_typical(c, groups + last, count - last);
    }
    return count;
}

static void add_subtitle(text *out, const lineup *shown, size_t device_count) {
    if (device_count == 1) {
        text_add(out, shown->items->title);
    } else if (shown->count < device_count) {
        text_printf(
            out,
            "Of %zu devices, the %zu furthest behind the median, and then the one nearest to it",
            device_count, shown->count - 1);
    }
}

// In the order of their worth.
static void add_plots(gallery *g, selection all) {
    static void (*const KINDS[])(gallery *, const subject *, selection, const answers *) = {
        add_races, add_pattern_bars, add_tuning_pictures, add_heat_maps};
    const lineup devices = g->devices;
    for (const subject *s = devices.items; WITHIN(s, devices.items, devices.count); s++) {
        add_roofline(g, s);
    }
    add_size_curves(g, all);
    for (size_t kind = 0; kind < COUNT_OF(KINDS); kind++) {
        for (const subject *s = devices.items; WITHIN(s, devices.items, devices.count); s++) {
            for (selection rest = s->own; rest.count > 0;) {
                const selection benchmark = selection_take(&rest, order_benchmarks);
                KINDS[kind](g, s, benchmark, answers_of(benchmark.items[0]->row.benchmark));
            }
        }
    }
}

static void add_each_alone(gallery *g, const comparison *c, size_t device_count) {
    const lineup together = g->devices;
    const size_t count = MIN(together.count, MOST_BY_THEMSELVES);
    for (size_t i = 0; i < count; i++) {
        subject alone = together.items[i];
        alone.heading = "";
        g->devices = (lineup){.items = &alone,
                              .count = 1,
                              .subtitle = alone.title,
                              .owner = c->groups[alone.group].name};
        add_card(g);
        add_plots(g, alone.own);
    }
    g->devices = together;
    g->unvisited = device_count - count;
}

static void keep_the_first(gallery *g, bool minor_too) {
    size_t kept = 0;
    for (size_t i = 0; i < g->count; i++) {
        if (kept < MOST_BY_DEFAULT && (minor_too || !g->items[i].is_minor)) {
            g->items[kept++] = g->items[i];
        } else {
            picture_free(&g->items[i]);
        }
    }
    g->left_out = g->count - kept;
    g->count = kept;
}

static void fill_gallery(gallery *g, const comparison *c, selection rows, size_t device_count,
                         bool all) {
    const bool has_card = add_card(g);
    add_plots(g, rows);
    add_devices_pictures(g, c);
    if (!all) {
        // Whoever brings the rows of one benchmark is after its details.
        keep_the_first(g, !has_card || order_benchmarks(&rows.items[0]->row,
                                                        &rows.items[rows.count - 1]->row) == 0);
    } else if (device_count > 1) {
        add_each_alone(g, c, device_count);
    }
}

gallery choose_pictures(const comparison *c, bool all) {
    comparison chosen = *c;
    chosen.order = allocate(c->group_count, sizeof *chosen.order);
    const size_t device_count = choose_devices(c, chosen.order);
    survey s = survey_make(&chosen, &(size_t){0}, MIN(device_count, MOST_DEVICES_IN_A_PICTURE));
    subject subjects[MOST_DEVICES_IN_A_PICTURE];
    for (size_t i = 0; i < s.count; i++) {
        const surveyed *const d = &s.devices[i];
        subjects[i] = (subject){.group = d->group,
                                .title = text_string(&d->title),
                                .heading = s.count > 1 ? text_string(&d->title) : "",
                                .found = &d->found,
                                .own = select_groups(c, &d->group, 1),
                                .host = select_groups(c, &d->host_group, 1)};
    }
    gallery pictures = {.devices = {.items = subjects, .count = s.count, .owner = ""}};
    const selection rows = select_groups(c, chosen.order, s.count);
    text subtitle = {0};
    if (s.count > 0 && rows.count > 0) {
        add_subtitle(&subtitle, &pictures.devices, device_count);
        pictures.devices.subtitle = text_string(&subtitle);
        fill_gallery(&pictures, c, rows, device_count, all);
    }
    pictures.devices = (lineup){0};
    for (size_t i = 0; i < s.count; i++) {
        free(subjects[i].own.items);
        free(subjects[i].host.items);
    }
    text_free(&subtitle);
    free(rows.items);
    free(chosen.order);
    survey_free(&s);
    return pictures;
}
