// Drives workers through the sweeps, and alone writes what they find. It never calls OpenCL.
#pragma once

#include "run/job.h"

// Measures every point. When a signal stopped it early, os_caught_signal says which.
exit_status supervise(const settings *s, job_list *jobs, FILE *results);
