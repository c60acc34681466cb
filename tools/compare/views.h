// A comparison as tables. The caller frees each.
#pragma once

#include "compare/comparison.h"
#include "table/table.h"

// What the long form has beyond the columns of a result file.
#define LONG_EXTRAS "group baseline ratio verdict repeats failed_points size_class file"

// ---- For programs (csv_views.c)

// A row for each line and group. `columns` may be empty, for the usual ones.
table long_view(const comparison *c, const string_list *columns);
// A row for each line, with a column of figures for each group.
table wide_view(const comparison *c);

// ---- For people (views.c)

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
} side_by_side;

table side_by_side_view(const comparison *c, side_by_side which);

// Adds "0.97x", or nothing for NAN.
void add_ratio(text *out, double ratio);
// Adds the sizes that these groups have on the line: "1 GiB / 256 MiB".
void add_sizes(text *out, const line *l, const size_t *groups, size_t count);
// Adds the line in words, with the size and shape of this entry: for messages.
void add_line_name(text *out, const comparison *c, const line *l, const entry *e);
