// How rows are ordered, keyed and put into words.
#pragma once

#include "summary/rivals.h"

// Puts node9 before node10.
int order_text(const char *a, const char *b);

// Orders for qsort. Each refines the one before: the benchmark, the work (with variant, memory and
// data), the size, and the rest of the point.
int order_benchmarks(const result *a, const result *b);
int order_work(const result *a, const result *b);
int order_sizes(const result *a, const result *b);
int order_points(const result *a, const result *b);
// By device, with host variants last; and further by driver and label.
int order_devices(const result *a, const result *b);
int order_setups(const result *a, const result *b);

// By, and equal for, the values of columns or of names from params.
int order_fields(const result *a, const result *b, const string_list *names);
uint64_t fields_hash(const result *row, const string_list *names);

// Whether the figure is a rate or the time of one operation, and not just the time of a run.
bool has_figure_of_work(const result *row);

// Adds "transfer write", followed by the memory and data kinds if asked: "transfer write pinned".
void add_work(text *out, const result *row, bool memory, bool data);
// Adds the axes beyond work and size, after a space unless `out` is empty:
// "global=65536 local=auto unroll=4 TILE=8".
void add_shape(text *out, const result *row);
// Adds the row's figure with its unit, or the status of a row that has none.
void add_figure(text *out, const result *row);
// Adds `string` on one line, with its middle left out if it is wider than `most` columns.
void add_shortened(text *out, const char *string, size_t most);
// "s" unless `count` is 1.
const char *plural(size_t count);
