// The `main` of every benchmark program, and its two halves for a program that differs in between.
#pragma once

#include "run/pass.h"

// `available` ends with NULL. The build generates the one line that calls this.
int harness_main(const benchmark *const *available, int argc, char **argv);

// Parses the command line and takes over standard output and the signals. In a worker it serves
// the supervisor instead, and never returns.
void harness_start(settings *s, const benchmark *const *available, int argc, char **argv);

// Does what the settings ask for on these devices, and frees both. `while_kept` is as in pass.h.
int harness_run(settings *s, device_list devices,
                void (*while_kept)(pass *p, const pending_point *kept));
