// Lays a picture out, and has gnuplot draw it.
#pragma once

#include "plot/picture.h"

#define INSTALL_GNUPLOT "Install gnuplot-nox (Debian, Ubuntu) or gnuplot (Fedora)."

typedef enum {
    AS_SVG,
    AS_NARROW_SVG, // in one column, for a phone
    AS_PNG,
} image_form;

typedef enum { DRAWN, DRAW_NO_GNUPLOT, DRAW_FAILED } draw_outcome;

// Adds the SVG or PNG to `image`. Says why on standard error when it returns DRAW_FAILED.
draw_outcome picture_draw(const picture *p, image_form form, text *image);
