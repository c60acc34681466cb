// What the windows_*.c files share. A descriptor is a handle: it has 32 significant bits, keeps its
// value in a child, and is never 0, 1 or 2, which stand for the standard streams. The manifest
// makes UTF-8 the code page, so the calls that take `char` take every name.
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include "os/os.h"

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

HANDLE handle_of(int descriptor);
HANDLE handle_of_stream(FILE *stream);
int descriptor_of(HANDLE handle); // -1, with errno, for an invalid handle

// Returns `done`. If that is false, it sets errno from the last error.
bool succeeded(BOOL done);

// Adds the path that `path` leads to through any links, or `path` itself if nothing is there.
void add_real_path(text *out, const char *path);

// A stream that takes over the handle. NULL on failure.
FILE *stream_of(HANDLE handle, const char *mode);

// Starts a program in a job of its own, which ends with the last handle to `job`. With no `path`,
// the first argument is looked up in PATH. `streams` are its standard input, output and error.
bool start_in_job(const char *path, const char *const *arguments, const int streams[3],
                  HANDLE *process, HANDLE *job);
// Waits for such a program, closes both handles, and returns its exit status.
DWORD finish_job(HANDLE process, HANDLE job);
