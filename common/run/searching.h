// The strategy of --search. It takes one problem after the other through its reference, what the
// output file knows of it, the search and the confirmation of its leaders.
#pragma once

#include "run/supervisor.h"

// Adds each problem's winner to j->winners, and keeps the best so far in the progress line.
strategy *searching(supervisor *all, job *j);
