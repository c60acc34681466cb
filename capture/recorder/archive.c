#include "recorder/archive.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "base/units.h"
#include "os/os.h"

void archive_open(archive *self) {
    string_list names = {0};
    if (!os_make_folders(self->folder) || !os_list_folder(self->folder, &names)) {
        die(EXIT_UNAVAILABLE, "cannot make the folder %s: %s", self->folder, strerror(errno));
    }
    for (size_t i = 0; i < names.count; i++) {
        if (strcmp(names.items[i], ".") != 0 && strcmp(names.items[i], "..") != 0) {
            die(EXIT_BAD_INPUT, "%s is not empty. A recording needs a folder of its own.",
                self->folder);
        }
    }
    string_list_free(&names);
    if (chmod(self->folder, S_IRWXU) != 0) {
        die(EXIT_UNAVAILABLE, "cannot make the folder %s private: %s", self->folder,
            strerror(errno));
    }
}

bool archive_has_room(const archive *self, int64_t bytes) {
    return bytes <= self->most_bytes - self->bytes;
}

static int64_t file_bytes(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status.st_size : 0;
}

bool archive_write(archive *self, const char *name, const void *bytes, size_t length) {
    text path = {0};
    text parent = {0};
    text_printf(&path, "%s/%s", self->folder, name);
    text_add_bytes(&parent, path.bytes, os_folder_length(path.bytes));
    const int64_t growth = (int64_t)length - file_bytes(path.bytes);
    os_draft draft;
    const bool fits = archive_has_room(self, growth);
    bool written = fits && os_make_folders(parent.bytes) && os_draft_open(&draft, path.bytes);
    if (written) {
        fwrite(bytes, 1, length, draft.stream);
        written = os_draft_commit(&draft);
    }
    text_clear(&self->problem);
    if (!fits) {
        text_printf(&self->problem, "the folder would grow past %s, which is --max-size",
                    readable_bytes(self->most_bytes).s);
    } else if (!written) {
        text_printf(&self->problem, "its files cannot be written: %s", strerror(errno));
    }
    self->bytes += written ? growth : 0;
    text_free(&path);
    text_free(&parent);
    return written;
}

static bool holds(FILE *file, const char *bytes, size_t length) {
    char piece[16 * KIB];
    size_t at = 0;
    for (size_t got = 0; (got = fread(piece, 1, sizeof piece, file)) > 0; at += got) {
        if (got > length - at || memcmp(piece, bytes + at, got) != 0) {
            return false;
        }
    }
    return at == length;
}

bool archive_keep(archive *self, const void *bytes, size_t length, text *name) {
    char own[32];
    bool is_free = false;
    bool is_there = false;
    text path = {0};
    for (uint64_t hash = hash_bytes(0, bytes, length); !is_free && !is_there; hash++) {
        snprintf(own, sizeof own, "data/%016" PRIx64 ".bin", hash);
        text_clear(&path);
        text_printf(&path, "%s/%s", self->folder, own);
        FILE *const file = fopen(path.bytes, "rb");
        is_free = !file;
        if (file) {
            is_there = holds(file, bytes, length);
            fclose(file);
        }
    }
    text_free(&path);
    text_add(name, own);
    return is_there || archive_write(self, own, bytes, length);
}
