// The one line on a terminal's standard error that says what the program is busy with.
#pragma once

#include "base/base.h"

// Until this is called with true, nothing is shown.
void activity_allow(bool allowed);

// Whether a new line would be drawn now, which it is a few times a second at most.
bool activity_is_due(void);
void activity_show(const char *line);
// Call before anything else is printed.
void activity_hide(void);

// For each turn of a loop that may be long, and cheap enough for that. It shows how far the loop
// is, of `total` turns unless that is 0. False once a signal has asked the program to stop.
bool activity_goes_on(const char *doing, int64_t turn, int64_t total);
