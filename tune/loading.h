// From a command line to its cases. The supervisor reads the files, and a worker gets what it read.
#pragma once

#include "case/case.h"
#include "sweep/benchmark.h"

enum { MOST_CASES = 1000 };

typedef struct {
    description options;
    bool last_only; // --only
} case_options;

// Starts as {0}, must not move, and lasts as long as the process.
typedef struct {
    file_store files;
    kernel_case *items;
    size_t count;
    int answers_file; // see answers.h
} case_list;

// The operands are the sources of one case, or else case files and folders of them. What workers
// need goes into the request's keepsake, and in a worker comes from there. On refusal, `problem`
// says why.
bool cases_load(case_list *out, const string_list *operands, const case_options *given,
                sweep_request *request, text *problem);
