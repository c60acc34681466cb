// Runs the application with the library in it, and listens to that.
#pragma once

#include "recorder/journal.h"

// Ends the program where there is none.
void application_find_library(text *path);

typedef struct {
    int status;        // as a shell gives it
    int signal_number; // that ended it, or 0
} ending;

// Gives the journal its scoreboard, and fills both until the command has ended. `command` ends
// with NULL. Ends the program, as a shell would, if that cannot be started.
ending application_run(char *const *command, const char *library, journal *j);

// Gives the exit status, or dies of Ctrl-C as the command did, which stops a shell's loop.
int application_pass_on(ending end);
