// One picture: some lines of text, a key, and panels that a script from plots/ draws from their
// data.
#pragma once

#include "record/figure.h"

enum { PLOT_HEIGHT_PX = 290 };

typedef struct {
    text heading, note; // above it; may be empty
    int height_px;
    text commands; // numbers and data blocks; never text from a result file
} panel;

typedef enum { KEY_LINE, KEY_MARKER, KEY_BAR } key_sign;

typedef struct {
    text name, note;
    key_sign sign;
    size_t style; // chooses the colour, marker, dash and letter
} key_entry;

// The owner calls picture_free.
typedef struct {
    const char *script;
    text name; // for its file, without an ending
    text title, subtitle, remark;
    bool is_minor;   // says too little to be drawn unasked among others
    bool is_card;    // has its title on a banner, and its remark at the foot
    bool is_of_bars; // whose height does not grow with their width
    bool is_broad;   // its panels do not fit side by side
    panel *panels;
    size_t panel_count;
    key_entry *key;
    size_t key_count;
    string_list words;
} picture;

void picture_free(picture *p);

// Adds its title and subtitle, on one line.
void picture_add_caption(text *out, const picture *p);

// Adds an entry unless the key has one of that name and style, and returns it.
key_entry *picture_key(picture *p, const char *name, key_sign sign, size_t style);

// Adds any text as data, and returns the number by which the script fetches it.
size_t picture_word(picture *p, const char *string);

// Starts a panel, for which the functions below define what its script needs.
void picture_panel(picture *p, const char *heading, const char *note, int height_px);
void picture_number(picture *p, const char *name, double value);
// Defines `axis_text` as the number of a word that reads "bandwidth (GB/s)".
void picture_axis(picture *p, figure_unit unit);
// For a size in a block that the script reads as words: gnuplot 5.2 cuts whole numbers to 32 bits.
#define SIZE_IN_A_BLOCK "%.9e"
// Defines the data block $name from lines of numbers, and frees `lines`.
void picture_block(picture *p, const char *name, text *lines);
