// An application's launches, which `clsweep record` kept. They hold a user's data, so they are
// first made into cases with as little of it as still fails.
#pragma once

#include "reproduce/reproducer.h"

bool names_a_case(const char *path);

// Whether the row's command runs a recorded case. If it runs it as it is, adds the case's path.
bool is_of_recording(const result *row, text *path);

// Writes such a case below the folder, and beside that the row that it gets on the device that
// fails. Adds that file's path to `rows`, and to `story` what the case holds. Otherwise `story`
// says why not. `device` is as for -d, or NULL for that of the recording.
exit_status reduce_recording(const char *path, const char *device,
                             const reproduce_settings *settings, text *rows, text *story);
