// The summary: what devices can do, on one screen.
#pragma once

#include "formats/sheet.h"
#include "summary/answers.h"
#include "summary/levels.h"

// A device's answer to one line. It points into the findings.
typedef struct {
    const summary_line *line;
    const result *row; // has a figure; or failed, where none has
} headline;

enum { MOST_HEADLINES = 32 };

typedef struct {
    const findings *found;
    headline items[MOST_HEADLINES]; // in order; what the findings lack is left out
    size_t count;
    cache_levels caches;
} headlines;

headlines headlines_of(const findings *found);

// Whether the figure may be a cache's although the line is not about one.
bool headline_is_flattered(const headline *h);

// Adds the device's compute units, clock, memory and driver.
void screen_add_description(text *out, const findings *found);

// Adds what is worth knowing beside the figure: "at 1 GiB; pageable 6.87".
void headline_add_detail(text *out, const headlines *all, const headline *one);

typedef struct {
    const char *name;
    const findings *found;
} screen_device;

// Moves them to the front, in order, and returns how many they are. What follows takes only those.
size_t screen_keep_devices_with_lines(screen_device *devices, size_t count);

// Rows of text, of which the first has the headings. The owner frees `cells`.
typedef struct {
    string_list cells;
    size_t columns;
    size_t figure_columns; // they follow the first
} screen;

// One device gets details beside its figures, and several get a column each.
screen screen_make(const screen_device *devices, size_t count);
// Borrows from the screen.
cell screen_cell(const screen *s, size_t row, size_t at);

// Prints a table, or several where the devices are too many for one. False when the stream has
// failed, with errno.
bool screen_print(FILE *stream, const screen_device *devices, size_t count);
