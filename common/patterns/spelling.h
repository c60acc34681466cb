// Patterns as C, for a standalone program. Each becomes a function from an index `i` to that word.
// Its body may use what trace/helpers.txt defines, such as random_word, as_float and `run`.
#pragma once

#include "base/text.h"

// Starts as {0}, with the first member. The owner calls spelling_free.
typedef struct {
    const char *data_folder; // takes a file for each long pattern that has no `spell`
    string_list data_files;  // their names
    text problem;            // if one could not be written

    text definitions;
    string_list names;           // all that the program uses
    string_list bodies, of_body; // what has been defined, and under which name
} spelling;

void spelling_free(spelling *self);

// Every name that these return lasts as long as the spelling.

// Reserves `name`, or a numbered form of it.
const char *spelling_name(spelling *self, const char *name);

// Defines a function with this body, unless there is one, and returns its name.
const char *spell_function(spelling *self, const char *name, const char *format, ...)
    PRINTF_LIKE(3);

// The same for a function that is no pattern, and returns nothing.
const char *spell_procedure(spelling *self, const char *name, const char *parameters,
                            const char *body);

// Defines a function that goes through these words over and over, with `before` in front of each.
const char *spell_cycle(spelling *self, const char *name, const void *words, size_t count,
                        const char *before);
