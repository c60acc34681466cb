// The part of os_filter that each system does in its own way.
#pragma once

// Runs the program with these files as its standard streams, and returns what os_filter does.
int run_on_files(const char *const *arguments, const int files[3]);
