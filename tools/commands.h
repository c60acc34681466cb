// The commands that `clsweep` runs in its own process. Each takes its own name as argv[0].
#pragma once

#include "base/base.h"

#define MERGE_SUMMARY "Join result files into one clean CSV."

exit_status merge_main(int argc, char **argv);
