// Counts the rows, and closes the run with the answer, what went wrong and what to do about it.
#pragma once

#include "job/job.h"

// Starts as {0}.
typedef struct {
    int64_t statuses[STATUS_COUNT]; // with those that --resume found
    int64_t notes[NOTE_COUNT];
    int64_t resumed, failures_shown;
    text failures, first_skip;
} tally;

void tally_row(tally *t, const result *row);
exit_status tally_exit_status(const tally *t);
void tally_free(tally *t);

// Says that a signal cut the run short, and how to go on. `file` may be NULL.
void summary_print_interruption(const settings *s, const char *file);

// Prints on standard error. `file` may be NULL.
void summary_print(const settings *s, const job_list *jobs, const tally *t, int64_t elapsed_ns,
                   const char *file);
