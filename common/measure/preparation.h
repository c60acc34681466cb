// What a builder does for a point before its turn. Nothing here is checked, and none of it is a
// sample.
#pragma once

#include "measure/trial.h"

// Leaves the point's program in the session's cache. It puts no work on the device.
outcome prepare_program(session *on, const plan *planned);

// Sets the point up and runs it once, for drivers that compile at the first launch. The host's time
// for that run goes to `first_ns`.
outcome prepare_by_rehearsal(session *on, const plan *planned, int64_t *first_ns);
