// Case files. docs/case-files.md describes the format.
#pragma once

#include "case/description.h"

enum { CASE_VERSION = 1, MOST_SETTINGS = 16384 };

// Reads `json`, the text of the file at `path`. The paths in it come out as seen from the current
// folder. On refusal, `problem` has the file, the line or key, and the cause.
bool description_from_json(description *out, const char *path, const char *json, text *problem);

// Adds the text of a file for the current folder. JSON cannot hold what is not UTF-8, and then
// `problem` says so.
bool description_to_json(const description *self, text *out, text *problem);
