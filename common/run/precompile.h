// Compiling is half of a cold suite's time on a GPU. But most drivers keep what they compile in a
// cache on disk, so other workers can fill that side by side, and one worker still measures it all.
#pragma once

#include "run/pass.h"

// Whether `measured` shows that the driver's cache is cold, in a run that gains from filling it.
bool precompile_pays(const pass *p, const outcome *measured);

// Compiles the programs of the sweeps from `first_sweep` on, and returns when those workers have
// ended. Nothing comes of it but the cache: a program that fails does so again in its turn.
void precompile(const pass *p, size_t first_sweep);
