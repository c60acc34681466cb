// A recording's folder. Only its owner can enter it, and it holds equal contents once.
#pragma once

#include "base/text.h"

// Set `folder` and `most_bytes`; the rest start as 0.
typedef struct {
    const char *folder;
    int64_t most_bytes, bytes;
    text problem; // why the last file could not be written
} archive;

// Makes the folder. Ends the program unless it is new or empty.
void archive_open(archive *self);

bool archive_has_room(const archive *self, int64_t bytes);

// Writes a file whole, or not at all, and so that it outlasts a reset of the machine. `name` is
// below the folder.
bool archive_write(archive *self, const char *name, const void *bytes, size_t length);

// Writes a file that is named after its contents, unless it is there, and adds that name.
bool archive_keep(archive *self, const void *bytes, size_t length, text *name);
