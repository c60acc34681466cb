#include "compare/views.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "compare/cause.h"
#include "dataset/point.h"

cell count_unless_zero(size_t count) {
    return count_cell(CELL_COUNT, count > 0 ? (int64_t)count : ABSENT);
}

enum { TRAIT_COUNT = 4 };

static const char *trait_of(const comparison *c, const group *g, size_t trait) {
    const result *const row = &g->first->row;
    const char *const file = input_file_name(c->in, g->first->file);
    return (const char *const[TRAIT_COUNT]){row->device, row->driver, row->host, file}[trait];
}

table groups_view(const comparison *c) {
    // Only what differs between the groups of devices, which come first, is worth a column.
    bool varies[TRAIT_COUNT] = {false};
    for (const group *g = c->groups; WITHIN(g, c->groups, c->group_count) && !g->is_host; g++) {
        for (size_t i = 0; i < TRAIT_COUNT && c->settings->by.count == 0; i++) {
            varies[i] |= strcmp(trait_of(c, g, i), trait_of(c, c->groups, i)) != 0;
        }
    }
    table t = {0};
    table_add_headings(&t, "#,group,device,driver,host,file,points,failed");
    text value = {0};
    for (const group *g = c->groups; WITHIN(g, c->groups, c->group_count); g++) {
        table_add(&t, count_cell(CELL_COUNT, g - c->groups + 1));
        add_shortened(&value, g->name, 44);
        table_take(&t, &value);
        for (size_t i = 0; i < TRAIT_COUNT; i++) {
            const char *const trait = trait_of(c, g, i);
            const bool is_news = !strstr(g->name, trait) && !(g->is_host && i == 0);
            add_shortened(&value, varies[i] && is_news ? trait : "", 28);
            table_take(&t, &value);
        }
        table_add(&t, count_unless_zero(g->points));
        table_add(&t, count_unless_zero(g->failed));
    }
    text_free(&value);
    table_drop_empty_columns(&t);
    return t;
}

void add_sizes(text *out, const line *l, const size_t *groups, size_t count) {
    enum { MOST_LISTED = 3 };
    int64_t listed[MOST_LISTED + 1];
    size_t listed_count = 0;
    for (size_t i = 0; i < count && listed_count <= MOST_LISTED; i++) {
        const measurement *const best = l->entries[groups[i]].best;
        bool known = !best || best->row.bytes == ABSENT;
        for (size_t j = 0; j < listed_count && !known; j++) {
            known = listed[j] == best->row.bytes;
        }
        if (!known) {
            listed[listed_count++] = best->row.bytes;
            text_join(out, " / ",
                      listed_count > MOST_LISTED ? "..." : readable_bytes(best->row.bytes).s);
        }
    }
}

void add_line_name(text *out, const comparison *c, const line *l, const entry *e) {
    text_printf(out, "%s%s%s", l->device, *l->device ? ": " : "", l->work);
    const int64_t bytes = e->best ? e->best->row.bytes : l->key.bytes;
    if (bytes != ABSENT) {
        text_join(out, ", ", readable_bytes(bytes).s);
    }
    if (c->settings->match == MATCH_POINTS) {
        add_shape(out, &l->key);
    }
}

static void add_factor(text *out, double ratio) {
    text_printf(out,
                ratio >= 99.95    ? "%.0f"
                : ratio >= 9.995  ? "%.1f"
                : ratio >= 0.0995 ? "%.2f"
                                  : "%#.2g",
                ratio);
}

void add_ratio(text *out, double ratio) {
    if (!isnan(ratio)) {
        add_factor(out, ratio);
        text_add(out, "x");
    }
}

void add_interval(text *out, const judgement *j) {
    if (j->verdict != VERDICT_NONE) {
        add_factor(out, j->low);
        text_add(out, " to ");
        add_factor(out, j->high);
    }
}

// Where a group is at its worst: a failure, else the lowest ratio. NULL if there is neither.
static const line *worst_line(const comparison *c, size_t g, double *typical_ratio) {
    double *const ratios = allocate(c->line_count, sizeof *ratios);
    size_t count = 0;
    const line *worst = NULL;
    double lowest = INFINITY;
    for (const line *l = c->lines; WITHIN(l, c->lines, c->line_count); l++) {
        const entry *const e = &l->entries[g];
        const double standing = e->failed > 0 ? -1 : e->ratio;
        worst = standing < lowest ? l : worst;
        lowest = fmin(lowest, standing);
        if (!isnan(e->ratio)) {
            ratios[count++] = e->ratio;
        }
    }
    *typical_ratio = median_of(ratios, count);
    free(ratios);
    return worst;
}

table standings_view(const comparison *c, size_t most) {
    table t = {0};
    table_add_headings(&t, "group,bus,failed,missing,typical,worst,verdict,where,cause");
    text value = {0};
    for (size_t place = 0; place < MIN(most, c->group_count); place++) {
        const size_t g = c->order[place];
        const group *const shown = &c->groups[g];
        add_shortened(&value, shown->name, 48);
        table_take(&t, &value);
        table_add(&t, text_cell(c->settings->by.count == 0 ? shown->first->row.device_bus : ""));
        table_add(&t, count_unless_zero(shown->failed));
        table_add(&t, count_unless_zero(shown->missing));
        double typical_ratio = NAN;
        const line *const l = worst_line(c, g, &typical_ratio);
        add_ratio(&value, typical_ratio);
        table_take_figure(&t, &value);
        const entry *const e = l ? &l->entries[g] : &(const entry){.ratio = NAN};
        if (e->failed > 0) {
            text_add(&value, entry_has_figure(e) ? "failed" : STATUS_NAMES[e->best->row.status]);
        } else {
            add_ratio(&value, e->ratio);
        }
        table_take_figure(&t, &value);
        table_add(&t, text_cell(e->failed > 0 ? "" : VERDICT_NAMES[e->judged.verdict]));
        if (l) {
            add_line_name(&value, c, l, e);
        }
        table_take(&t, &value);
        add_cause(&value, c, e);
        table_take(&t, &value);
    }
    text_free(&value);
    table_drop_empty_columns(&t);
    return t;
}

static bool is_shown(const comparison *c, const line *l, side_by_side which) {
    for (size_t i = 0; i < which.count; i++) {
        const entry *const e = &l->entries[which.groups[i]];
        const verdict v = e->judged.verdict;
        const bool changed = v == VERDICT_FASTER || v == VERDICT_SLOWER ||
                             (which.doubts_too && v == VERDICT_INCONCLUSIVE) ||
                             has_newly_failed(c, l, which.groups[i]);
        if (which.changes_only ? changed : e->best != NULL) {
            return true;
        }
    }
    return false;
}

static void add_entry(table *t, const comparison *c, const line *l, size_t g) {
    const entry *const e = &l->entries[g];
    text value = {0};
    if (entry_has_figure(e)) {
        const result *const row = &e->best->row;
        if (e->failed > 0) {
            text_printf(&value, "(%zu failed) ", e->failed);
        }
        text_add(&value,
                 c->settings->match == MATCH_POINTS && is_cache_sized(row) ? "(cache) " : "");
        text_add(&value, result_has_note(row, "zero-copy") ? "(no copy) " : "");
    }
    if (e->best) {
        add_figure(&value, &e->best->row);
    } else {
        text_add(&value, "-");
    }
    table_take_figure(t, &value);
    if (group_is_subject(c, g)) {
        add_ratio(&value, e->ratio);
        table_take_figure(t, &value);
        add_interval(&value, &e->judged);
        table_take_figure(t, &value);
        table_add(t, text_cell(VERDICT_NAMES[e->judged.verdict]));
        if (e->judged.repeats_needed > 0) {
            text_printf(&value, "%zu repeats", e->judged.repeats_needed);
        }
        table_take_figure(t, &value);
        add_cause(&value, c, e);
        table_take(t, &value);
    }
    text_free(&value);
}

table side_by_side_view(const comparison *c, side_by_side which) {
    table t = {0};
    table_add_headings(&t, "device,work,size,shape");
    text value = {0};
    for (size_t i = 0; i < which.count; i++) {
        const char *const name = c->groups[which.groups[i]].name;
        if (display_width(name) > which.name_width) {
            text_printf(&value, "%zu: ", which.groups[i] + 1);
        }
        add_shortened(&value, name, which.name_width - value.length);
        string_list_add(&t.headings, value.bytes);
        text_clear(&value);
        table_add_headings(
            &t, group_is_subject(c, which.groups[i]) ? "ratio,interval,verdict,needs,cause" : "");
    }
    for (const line *l = c->lines; WITHIN(l, c->lines, c->line_count); l++) {
        if (!is_shown(c, l, which)) {
            continue;
        }
        add_shortened(&value, l->device, 2 * which.name_width);
        table_take(&t, &value);
        table_add(&t, text_cell(l->work));
        add_sizes(&value, l, which.groups, which.count);
        text_add(&value, l->cache_sized ? " (cache)" : "");
        table_take(&t, &value);
        if (c->settings->match == MATCH_POINTS) {
            add_shape(&value, &l->key);
        }
        table_take(&t, &value);
        for (size_t i = 0; i < which.count; i++) {
            add_entry(&t, c, l, which.groups[i]);
        }
    }
    text_free(&value);
    table_drop_empty_columns(&t);
    return t;
}
