// Pictures that are ready to draw, and what each kind of picture is made from.
#pragma once

#include "plot/picture.h"
#include "plot/selection.h"
#include "summary/answers.h"

enum { MOST_DEVICES_IN_A_PICTURE = 12 }; // plots/common.gp has as many colours

// One device's share of the data.
typedef struct {
    size_t group;
    const char *title;   // the device, and its group's name where that says more
    const char *heading; // of its panels: the title, or "" where it is alone
    const findings *found;
    selection own;
    selection host; // the host variants that ran beside it
} subject;

// The devices that share their pictures.
typedef struct {
    const subject *items;
    size_t count;
    const char *subtitle; // may be ""
    const char *owner;    // with which the files' names start; may be ""
} lineup;

// Starts as {0}. Names are unique, and safe as file names.
typedef struct {
    picture *items;
    size_t count;
    numbering names, identities;
    lineup devices;   // that pictures are being added for
    size_t left_out;  // pictures
    size_t unvisited; // devices that were to have pictures of their own, and have none
} gallery;

// The devices' picture of that kind, which is added if it is new. It lasts until the next call.
// `identity` tells apart those of one kind, and may be 0.
picture *gallery_open(gallery *g, const char *kind, uint64_t identity, const char *script,
                      const char *title);
void gallery_free(gallery *g);
