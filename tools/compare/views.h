// A comparison as tables for people. The caller frees each.
#pragma once

#include "compare/model.h"
#include "table/table.h"

// What each group is.
table groups_view(const comparison *c);
// The `most` groups that are furthest behind their median, with where and by how much.
table standings_view(const comparison *c, size_t most);

// Some groups of one family side by side.
typedef struct {
    const size_t *groups;
    size_t count;
    size_t name_width; // longer names are shortened and numbered as in groups_view
    bool changes_only; // only lines with a verdict of faster or slower, or a new failure
    bool doubts_too;   // and those that are inconclusive
} side_by_side;

table side_by_side_view(const comparison *c, side_by_side which);

cell count_unless_zero(size_t count);
// Adds "0.95 to 0.99", or nothing without a verdict.
void add_interval(text *out, const judgement *j);
// Adds "0.97x", or nothing for NAN.
void add_ratio(text *out, double ratio);
// Adds the sizes that these groups have on the line: "1 GiB / 256 MiB".
void add_sizes(text *out, const line *l, const size_t *groups, size_t count);
// Adds the line in words, with the size and shape of this entry: for messages.
void add_line_name(text *out, const comparison *c, const line *l, const entry *e);
