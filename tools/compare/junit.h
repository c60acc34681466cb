// Test results as JUnit XML, which CI servers show.
#pragma once

#include "base/text.h"

typedef enum { CASE_PASSED, CASE_SKIPPED, CASE_FAILURE, CASE_ERROR, CASE_KIND_COUNT } case_kind;

// Starts as {0}. Cases go to the suite that is ended next.
typedef struct {
    text suites, cases;
    size_t in_suite[CASE_KIND_COUNT], in_all[CASE_KIND_COUNT];
} junit;

void junit_add_case(junit *j, case_kind kind, const char *class_name, const char *name,
                    const char *message);
void junit_end_suite(junit *j, const char *name);
// Replaces `path`, unless that is NULL, and frees `j`. Ends the program if it cannot write.
void junit_finish(junit *j, const char *path);
