// From one fault to its program.
#pragma once

#include "device/device.h"
#include "reproduce/faults.h"

typedef struct {
    const char *folder;
    const char *device;  // as for -d; NULL for that of the row
    const char *trusted; // for a recorded launch, the device that gives the right outputs; or NULL
    const char *origin;  // sentences on the application's data in the case at hand, or NULL
    bool no_shrink, provoke_timeouts;
    int64_t max_time_ns, timeout_ns;
} reproduce_settings;

// The owner calls reproducer_free.
typedef struct {
    result row;   // of the point that the program runs
    text program; // with no story yet
    text story;   // sentences on what was tried
    bool can_be_run;
    device_info device; // that is here
    int turn;           // on that device, held from before the first try; or -1
} reproducer;

// Rows go into `memory`. On refusal, `problem` says why, and nothing has run on a device.
bool reproducer_make(reproducer *out, const fault *f, const reproduce_settings *settings,
                     arena *memory, text *problem);

// Adds the program, with the story in its opening comment, and no host's name there.
void reproducer_add_file(text *out, const reproducer *self, const char *host, arena *memory);

void reproducer_free(reproducer *self);
