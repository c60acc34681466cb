// The steps that make a comparison, in order.
#pragma once

#include "compare/model.h"

// Sorts measurements into groups, and the groups into the order in which they were made. Names each
// by as few of its traits as tell it from the others. (groups.c)
void find_groups(comparison *c);
// Copies of the groups, of which only the names count: those that they have once hosts are hidden.
const group *groups_without_hosts(const comparison *c, arena *memory);

// Decides what each group is set against. Ends the program, after a message, if that is unclear.
// (baseline.c)
void choose_baselines(comparison *c);
// Whether the group is a baseline whose device the later run no longer has.
bool group_has_vanished(const comparison *c, size_t g);

// Decides which measurements of the groups face each other on a line. (lines.c)
void match_lines(comparison *c);
