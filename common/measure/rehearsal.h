// Takes a point through its set-up and one run with no driver, to write it down as a C program.
#pragma once

#include "sweep/plan.h"
#include "trace/program.h"

// `facts` needs its failure and its rule; the plan gives the rest. Data that cannot be written as C
// goes into files in `data_folder`. On failure, `problem` says why.
bool rehearse(const plan *planned, program_facts facts, const char *data_folder, text *program,
              text *problem);
