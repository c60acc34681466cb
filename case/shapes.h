// Shapes of 1 to 3 dimensions: as options list them, and as sizes once the macros have values.
#pragma once

#include "case/macros.h"

enum { MOST_SHAPES = 65536 };

typedef struct {
    int dimensions; // 0 for the driver's choice
    int64_t size[3];
} extent;

// Reads what extent_add wrote.
extent extent_of(const char *spelling);
bool extent_is_spelled(const char *spelling, bool may_be_auto);
bool extent_is_from(const extent *e, int64_t least); // every side is at least that
int64_t extent_total(const extent *e);               // 0 for the driver's choice
void extent_add(text *out, const extent *e);         // "16x16" or "auto"

typedef struct {
    extent fixed;
    expression sides[3]; // those that have code take the place of the fixed size
} shape;

// Starts with its first two members. The owner calls shapes_free.
typedef struct {
    bool is_local; // takes `auto`, `all` and `divisors`
    int64_t least; // size
    string_list spellings;
    bool all, divisors;
    // The shapes after `named` stand for `all`, and those from `first_divisor` on for `divisors`.
    size_t named, first_divisor;
    shape *items; // one for each spelling, once compiled

    size_t choice; // among the case's, where it has several shapes
    char *against; // its shape in the point of --against, or NULL
} shape_list;

// Adds a LIST such as "16x16,32x4..16,{N/2}x4". On refusal, `problem` says what the option takes.
bool shapes_add(shape_list *list, const char *typed, text *problem);

// Spells out `all` and `divisors` for `globals` (optional), and compiles the expressions. On
// refusal, `problem` says why.
bool shapes_compile(shape_list *list, const macro_set *macros, const shape_list *globals,
                    text *problem);

void shapes_free(shape_list *list);

// Adds "global" or "local" for the first launch, and "local.2" for the second.
void add_shape_label(text *out, bool is_local, size_t launch);

bool shapes_use(const shape_list *list, size_t name);
bool shapes_have_expressions(const shape_list *list);

evaluation shape_evaluate(const shape *self, const int64_t *values, extent *out);
