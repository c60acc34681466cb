// Pictures that are ready to draw, and what each kind of picture is made from.
#pragma once

#include "plot/picture.h"
#include "plot/selection.h"
#include "summary/answers.h"

// Starts as {0}. Names are unique, and safe as file names.
typedef struct {
    picture *items;
    size_t count;
    numbering names;
} gallery;

// Takes over the picture, and names it after `owner` (may be "") and `kind`.
void gallery_add(gallery *g, picture *p, const char *owner, const char *kind);
void gallery_free(gallery *g);

// One device's share of the data.
typedef struct {
    const char *title; // the device, and its group's name where that says more
    const char *name;  // the group's
    const findings *found;
    selection own;
    selection host; // the host variants that ran beside it
} subject;
