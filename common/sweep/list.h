// Sizes and LISTs as users type them. A range is kept as a range, so a list of millions is small.
#pragma once

#include "base/text.h"

// Reads all of `string` as a whole number: 4096, 0x1000, 4K, 4KiB, 4.096KB, -1. False on anything
// else, on a fraction left over, and on overflow.
bool number_parse(const char *string, int64_t *value);

// Adds the shortest exact spelling that number_parse reads back: 64M, 1001.
void number_add_exact(text *out, int64_t value);

typedef struct {
    int64_t least, most;
    const char *words;  // if set, the only values are these, as 0, 1, 2...; `all` is every one
    int64_t large;      // what `large` means, or 0
    int64_t whole;      // what `100%` means, or 0
    int64_t most_local; // if set, `auto` is 0 and `all` is the powers of two up to this
} list_rules;

typedef struct {
    int64_t first, step;
    bool multiplies;
    int64_t end; // how many values this run and those before it hold
} list_run;

// Starts as {0}.
typedef struct {
    list_run *runs;
    size_t run_count;
} number_list;

// Adds the items of `string`: N, A..B (doubling), A..B*FACTOR, A..B+STEP. False when one breaks
// the rules or there is none.
bool list_parse(number_list *list, const char *string, const list_rules *rules);

int64_t list_count(const number_list *list); // stops at INT64_MAX
int64_t list_at(const number_list *list, int64_t index);
void list_free(number_list *list);
