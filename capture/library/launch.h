// Counts, times and records the application's launches.
#pragma once

#include "library/driver.h"

void launch_install(cl_icd_dispatch *hooks);
