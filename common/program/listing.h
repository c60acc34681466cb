// --dry-run and --emit-source: what would run, without running it.
#pragma once

#include "job/job.h"

exit_status list_points(const settings *s, const job_list *jobs);

// Prints each different kernel of the sweep once.
exit_status list_sources(const settings *s, const job_list *jobs);
