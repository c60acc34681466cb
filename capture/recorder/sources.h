// Turns a program's recipe into files that build without the application.
#pragma once

#include <jansson.h>

#include "recorder/archive.h"

// Writes each unit with the headers that it includes, and sets the keys of the case that name them
// and their options. `recipe` is the bytes of a PART_RECIPE.
bool sources_keep(archive *s, const text *recipe, json_t *into);
