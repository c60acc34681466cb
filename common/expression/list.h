// LISTs as users type them. A range is kept as a range, so a list of millions is small.
#pragma once

#include "base/quantity.h"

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

// Adds 0, 1, 2 ... up to `count` values.
void list_add_counting(number_list *list, int64_t count);

int64_t list_count(const number_list *list); // stops at INT64_MAX
int64_t list_at(const number_list *list, int64_t index);
void list_free(number_list *list);
