// What a worker leaves behind for its supervisor, so that a death can be placed.
#pragma once

#include "base/base.h"

// A page of zeroes that children can map by the same descriptor. -1 on failure.
int os_shared_page(void);
// NULL on failure.
void *os_map_page(int descriptor);
void os_unmap_page(void *page);

// From here on, a crash first writes to `name` the file name of the library that it came from.
// A driver that sets its own handler and does not pass the crash on prevents that.
void os_name_crashing_library(char *name, size_t size);
