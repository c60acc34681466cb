// Gives a session its context and first queue, and releases all that it has gathered.
#pragma once

#include "opencl/scope.h"

// Opens the scope's session unless it is open.
void session_open(scope *s);
void session_close(session *self);
