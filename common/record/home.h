// People attach rows to public bug reports, so none may name the user's home folder. Every row
// passes through here when it is made and when it is read, which also keeps its point the same.
#pragma once

#include "record/result.h"

// Starts as {0}. The owner calls home_hider_free.
typedef struct {
    text home, encoded_home;
    text params, label, detail, command;
} home_hider;

// Spells the folder as "$HOME" in `command`, which therefore still runs, and as ~ elsewhere. The
// row then borrows from `storage`.
void result_hide_home(result *row, home_hider *storage);
void home_hider_free(home_hider *storage);
