// --emit-c: prints the sweep's one point as a C program.
#pragma once

#include "job/job.h"

exit_status emit_program(const settings *s, const job_list *jobs);
