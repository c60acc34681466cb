// What the passes of one run share. The supervisor alone writes what its workers find, and it never
// calls OpenCL.
#pragma once

#include "base/numbering.h"
#include "job/files.h"
#include "job/resume.h"
#include "job/row.h"
#include "view/closing.h"
#include "view/progress.h"
#include "view/view.h"

typedef struct {
    const settings *settings;
    const job_list *jobs;
    run_facts facts;
    output_files files;
    view view;
    earlier_rows earlier;
    int *resume_turns; // one for each job, when resuming
    progress progress;
    tally tally;
    numbering shown_lines; // that workers had to say
    int64_t started_ns;
    int view_error; // errno of standard output's first failure
    bool finished;  // early, and for a reason that is no failure
} supervisor;

// Opens the files and the view. Borrows the settings and the jobs.
void supervisor_open(supervisor *all, const settings *s, const job_list *jobs);

// Whether the run must end before its last point.
bool supervisor_must_stop(const supervisor *all);

// Sends a finished row wherever rows go. Its point is of the job's sweep `from`.
void supervisor_record(supervisor *all, job *j, const sweep *from, const result *row,
                       const sample *samples, size_t sample_count);

// Prints the closing summary.
exit_status supervisor_close(supervisor *all);
