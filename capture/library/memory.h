// Reads the application's buffers and images, whatever their flags.
#pragma once

#include "library/driver.h"

// Returns NULL, or why a case cannot hold such an object.
const char *memory_describe(memory_note *out, cl_mem memory);

// Reads all of it through the queue, and waits. The caller frees the bytes. NULL on failure.
void *memory_read(cl_command_queue queue, cl_mem memory, const memory_note *described);
