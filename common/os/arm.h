// Linux on Arm has no name for the processor, only the numbers of its cores' maker and design.
#pragma once

#include <stdio.h>

#include "base/text.h"

// Adds "Radxa ROCK 5B (Arm Cortex-A55, Cortex-A76)" from the lines of /proc/cpuinfo and the device
// tree's model, which may be empty. Adds nothing if the lines are not of an Arm processor.
void arm_add_name(text *out, FILE *cpuinfo, const char *board);
