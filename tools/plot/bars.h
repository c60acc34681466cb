// Panels of labelled bars: a row for each figure, with a bar for each device.
#pragma once

#include "plot/gallery.h"

extern const char bars_gp[];

typedef struct {
    double length;    // NAN: it has only words
    double low, high; // the range of a noisy figure, or 0
    bool failed;
    char words[64];
} bar;

typedef struct {
    const char *name;
    char detail[160];
    bar bars[MOST_DEVICES_IN_A_PICTURE];
} bar_row;

typedef struct {
    const bar_row *rows;
    size_t count;
    size_t devices; // the bars of a lone one share a scale; else each row has its own
    size_t colour;  // of a lone one
} bar_table;

// The row's figure or failure. `row` may be NULL.
bar bar_of(const result *row, bool may_be_a_caches);

void add_bars(picture *p, const char *heading, const char *note, const bar_table *table);

// Where there are several devices, gives each an entry in the key.
void add_bar_key(picture *p, const lineup *devices);
