// One picture: a script from plots/ with its data, and gnuplot to draw it.
#pragma once

#include "record/figure.h"

#define INSTALL_GNUPLOT "Install gnuplot-nox (Debian, Ubuntu) or gnuplot (Fedora)."

typedef struct {
    const char *script;
    int width, height; // in pixels
    text name;         // for its file, without an ending
    text caption;      // its title and subtitle, on one line
    text words;        // the lines of $text
    size_t word_count;
    text commands; // numbers and data blocks; never text from a result file
} picture;

// The three lines at the top become words 1 to 3. The owner calls picture_free.
picture picture_start(const char *script, const char *title, const char *subtitle,
                      const char *remark);
void picture_free(picture *p);

// Adds any text as data, and returns the number by which the script fetches it.
size_t picture_word(picture *p, const char *string);
// Defines `name` as the number of a word that reads "bandwidth (GB/s)", with `more` in the
// brackets.
void picture_axis(picture *p, const char *name, figure_unit unit, const char *more);
void picture_number(picture *p, const char *name, double value);
// For a size in a block that the script reads as words: gnuplot 5.2 cuts whole numbers to 32 bits.
#define SIZE_IN_A_BLOCK "%.9e"
// Defines the data block $name from lines of numbers, and frees `lines`.
void picture_block(picture *p, const char *name, text *lines);

typedef enum { DRAWN, DRAW_NO_GNUPLOT, DRAW_FAILED } draw_outcome;

// Adds the SVG or PNG to `image`. Says why on standard error when it returns DRAW_FAILED.
draw_outcome picture_draw(const picture *p, bool png, text *image);
