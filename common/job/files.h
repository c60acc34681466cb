// The result file and the file of raw samples. Whatever cannot be written ends the program.
#pragma once

#include "formats/appender.h"
#include "options/settings.h"
#include "record/outcome.h"

// Starts as {0}. Either file may stay closed.
typedef struct {
    appender results, raw;
    text lines;
} output_files;

// Adds `name` with {host} filled in.
void add_file_name(text *out, const char *name, const char *host);

void files_open(output_files *files, const settings *s, const char *host);
void files_add(output_files *files, const result *row, const sample *samples, size_t sample_count);
void files_close(output_files *files);
