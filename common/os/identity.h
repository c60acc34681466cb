// What rows call this machine.
#pragma once

#include "base/text.h"

// Adds $CLSWEEP_HOST, or else the host's own name. It is one line, fit for `cut` and for a file's
// name.
void host_add_name(text *out);

// Adds $CLSWEEP_HOST, or else a name such as host-3fa91c. That stays the same on this machine, and
// depends on a secret of it, so trying likely host names does not reveal the real one.
void host_add_pseudonym(text *out);

// That secret, from *_identity.c: random, lasting, and not known beyond this host.
void os_host_secret(text *out);
