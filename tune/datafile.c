#include "tune/datafile.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/os.h"

static bool read_header(data_file *file, bool must_be_npy, text *problem) {
    const int64_t file_bytes = os_file_bytes(file->descriptor);
    const size_t length = (size_t)MIN(file_bytes, NPY_MOST_HEADER_BYTES);
    char *const start = allocate(length, 1);
    text why = {0};
    file->header.data_bytes = file_bytes;
    bool valid = os_read_at(file->descriptor, start, length, 0);
    file->is_npy = must_be_npy || npy_has_magic(start, length);
    if (!valid) {
        text_printf(problem, "cannot read %s: %s", file->path, strerror(errno));
    } else if (file->is_npy && !npy_parse(&file->header, start, length, file_bytes, &why)) {
        text_printf(problem, "%s %s", file->path, text_string(&why));
        valid = false;
    }
    text_free(&why);
    free(start);
    return valid;
}

data_file *data_file_open(const char *path, bool must_be_npy, text *problem) {
    static data_file **opened;
    static size_t count;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(opened[i]->path, path) == 0 && (opened[i]->is_npy || !must_be_npy)) {
            return opened[i];
        }
    }
    data_file *const file = allocate(1, sizeof *file);
    file->path = duplicate(path);
    file->descriptor = os_open_for_reading(path);
    if (file->descriptor < 0) {
        text_printf(problem, "cannot read %s: %s", path, strerror(errno));
    } else if (read_header(file, must_be_npy, problem)) {
        opened = room_for_one_more(opened, count, sizeof *opened);
        return opened[count++] = file;
    }
    os_close(file->descriptor);
    free(file->path);
    free(file);
    return NULL;
}

bool data_file_read(const data_file *file, int64_t position, int64_t bytes, void *memory) {
    if (!os_read_at(file->descriptor, memory, (size_t)bytes, file->header.data_offset + position)) {
        return false;
    }
    for (int64_t at = 0; file->header.swapped && at < bytes;
         at += file->header.type.scalar->bytes) {
        char *low = (char *)memory + at;
        for (char *high = low + file->header.type.scalar->bytes - 1; low < high; low++, high--) {
            const char kept = *low;
            *low = *high;
            *high = kept;
        }
    }
    return true;
}

uint64_t data_file_hash(data_file *file) {
    if (file->hash == 0) {
        const int64_t file_bytes = file->header.data_offset + file->header.data_bytes;
        char *const piece = allocate(MIB, 1);
        for (int64_t at = 0; at < file_bytes; at += MIB) {
            const size_t length = (size_t)MIN(MIB, file_bytes - at);
            if (!os_read_at(file->descriptor, piece, length, at)) {
                die(EXIT_BAD_INPUT, "%s can no longer be read", file->path);
            }
            file->hash = hash_bytes(file->hash, piece, length) | 1;
        }
        free(piece);
    }
    return file->hash;
}
