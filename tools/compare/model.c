#include "compare/model.h"

#include <string.h>

#include "summary/answers.h"

bool groups_go_by_file(const compare_settings *settings) {
    for (size_t i = 0; i < settings->by.count; i++) {
        if (strcasecmp(settings->by.items[i], "file") == 0) {
            return true;
        }
    }
    return settings->by.count == 0;
}

bool entry_has_figure(const entry *e) {
    return e->best && measurement_has_figure(e->best);
}

bool group_is_subject(const comparison *c, size_t g) {
    return c->against_median || c->groups[g].family != g;
}

bool has_newly_failed(const comparison *c, const line *l, size_t g) {
    const entry *const e = &l->entries[g];
    const entry *const before =
        c->against_median ? &(const entry){0} : &l->entries[c->groups[g].family];
    const bool skipped_before = before->best && before->best->ends_skipped;
    return e->baseline_has_figure &&
           (e->failed > before->failed || (e->best && e->best->ends_skipped && !skipped_before));
}

bool is_best_at_any_size(const result *row) {
    const summary_line *const lines = answers_of(row->benchmark)->lines;
    return lines && lines[0].name && lines[0].rows.best == AT_ANY_SIZE;
}

bool has_levelled_off(const result *row) {
    // Below this, the cost of the call shows in a transfer's rate.
    return !is_cache_sized(row) && row->bytes >= 16 * MIB;
}

size_t family_size(const comparison *c, size_t family) {
    size_t size = 0;
    for (size_t g = 0; g < c->group_count; g++) {
        size += c->groups[g].family == family;
    }
    return size;
}

size_t family_members(const comparison *c, size_t family, size_t *members) {
    size_t count = 0;
    if (!c->against_median && c->groups[family].family == family) {
        members[count++] = family;
    }
    for (size_t i = 0; i < c->group_count; i++) {
        const size_t g = c->order[i];
        if (c->groups[g].family == family && group_is_subject(c, g)) {
            members[count++] = g;
        }
    }
    return count;
}

void copy_cell(result *to, const result *from, const column *which) {
    const size_t size = which->kind == CELL_TEXT ? sizeof(char *) : sizeof(int64_t);
    memcpy((char *)to + which->offset, (const char *)from + which->offset, size);
}
