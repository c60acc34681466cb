#include "case/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/program_marks.h"
#include "os/os.h"

static bool read_text(const char *path, bool is_binary, text *out, text *problem) {
    FILE *const file = fopen(path, "rb");
    char piece[4096];
    for (size_t got = 0; file && out->length <= MOST_TEXT_FILE_BYTES &&
                         (got = fread(piece, 1, sizeof piece, file)) > 0;) {
        text_add_bytes(out, piece, got);
    }
    bool valid = false;
    if (!file || ferror(file)) {
        text_printf(problem, "cannot read %s: %s", path, strerror(errno));
    } else if (out->length > MOST_TEXT_FILE_BYTES) {
        text_printf(problem, "%s is over the limit of 16 MiB for a source or a case", path);
    } else if (!is_binary && strlen(text_string(out)) != out->length) {
        text_printf(problem, "%s holds NUL bytes: save it as UTF-8 text", path);
    } else {
        valid = true;
    }
    if (file) {
        fclose(file);
    }
    return valid;
}

static const text_file *add_text(file_store *store, const char *path, const char *contents) {
    text_file *const file = allocate(1, sizeof *file);
    file->path = duplicate(path);
    text_add(&file->contents, contents);
    if (strncmp(contents, "\xef\xbb\xbf", 3) == 0) {
        memset(file->contents.bytes, ' ', 3); // neither Jansson nor every compiler skips one
    }
    file->hash = hash_string(0, text_string(&file->contents));
    store->texts = room_for_one_more(store->texts, store->text_count, sizeof *store->texts);
    return store->texts[store->text_count++] = file;
}

static void spell_binary(text *contents) {
    text spelled = {0};
    text_add(&spelled, BINARY_MARK);
    for (size_t i = 0; i < contents->length; i++) {
        text_printf(&spelled, "%02x", (unsigned char)contents->bytes[i]);
    }
    text_free(contents);
    *contents = spelled;
}

static const text_file *find_or_read(file_store *store, const char *path, bool is_binary,
                                     text *problem) {
    for (size_t i = 0; i < store->text_count; i++) {
        if (strcmp(store->texts[i]->path, path) == 0) {
            return store->texts[i];
        }
    }
    if (store->is_recalled) {
        text_printf(problem, "%s is no part of the case", path);
        return NULL;
    }
    text contents = {0};
    const bool read = read_text(path, is_binary, &contents, problem);
    if (read && is_binary) {
        spell_binary(&contents);
    }
    const text_file *const file = read ? add_text(store, path, text_string(&contents)) : NULL;
    text_free(&contents);
    return file;
}

const text_file *store_text(file_store *store, const char *path, text *problem) {
    return find_or_read(store, path, false, problem);
}

const text_file *store_binary(file_store *store, const char *path, text *problem) {
    return find_or_read(store, path, true, problem);
}

void store_keep(const file_store *store, text *out) {
    for (size_t i = 0; i < store->text_count; i++) {
        const text_file *const file = store->texts[i];
        text_add_bytes(out, file->path, strlen(file->path) + 1);
        text_add_bytes(out, text_string(&file->contents), file->contents.length + 1);
    }
    text_add_bytes(out, "", 1);
}

const char *store_recall(file_store *store, const char *kept) {
    store->is_recalled = true;
    while (*kept) {
        const char *const contents = kept + strlen(kept) + 1;
        kept = contents + add_text(store, kept, contents)->contents.length + 1;
    }
    return kept + 1;
}

static bool read_header(data_file *file, int descriptor, bool must_be_npy, text *problem) {
    const int64_t file_bytes = os_file_bytes(descriptor);
    const size_t length = (size_t)MIN(file_bytes, NPY_MOST_HEADER_BYTES);
    char *const start = allocate(length, 1);
    text why = {0};
    file->header.data_bytes = file_bytes;
    bool valid = os_read_at(descriptor, start, length, 0);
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

data_file *store_data(file_store *store, const char *path, bool must_be_npy, text *problem) {
    for (size_t i = 0; i < store->data_count; i++) {
        if (strcmp(store->data[i]->path, path) == 0 && (store->data[i]->is_npy || !must_be_npy)) {
            return store->data[i];
        }
    }
    data_file *const file = allocate(1, sizeof *file);
    file->path = duplicate(path);
    const int descriptor = os_open_for_reading(path);
    if (descriptor < 0) {
        text_printf(problem, "cannot read %s: %s", path, strerror(errno));
    }
    const bool valid = descriptor >= 0 && read_header(file, descriptor, must_be_npy, problem);
    os_close(descriptor);
    if (!valid) {
        free(file->path);
        free(file);
        return NULL;
    }
    store->data = room_for_one_more(store->data, store->data_count, sizeof *store->data);
    return store->data[store->data_count++] = file;
}

void store_free(file_store *store) {
    for (size_t i = 0; i < store->text_count; i++) {
        free(store->texts[i]->path);
        text_free(&store->texts[i]->contents);
        free(store->texts[i]);
    }
    for (size_t i = 0; i < store->data_count; i++) {
        free(store->data[i]->path);
        free(store->data[i]);
    }
    free(store->texts);
    free(store->data);
    *store = (file_store){0};
}

// A folder of cases has more files than a process may keep open.
static bool read_at(const data_file *file, int64_t offset, int64_t bytes, void *memory) {
    const int descriptor = os_open_for_reading(file->path);
    const bool read = descriptor >= 0 && os_read_at(descriptor, memory, (size_t)bytes, offset);
    os_close(descriptor);
    return read;
}

bool data_file_read(const data_file *file, int64_t position, int64_t bytes, void *memory) {
    if (!read_at(file, file->header.data_offset + position, bytes, memory)) {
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
    if (file->hash != 0) {
        return file->hash;
    }
    const int64_t file_bytes = file->header.data_offset + file->header.data_bytes;
    char *const piece = allocate(MIB, 1);
    bool read = true;
    for (int64_t at = 0; read && at < file_bytes; at += MIB) {
        const int64_t length = MIN(MIB, file_bytes - at);
        read = read_at(file, at, length, piece);
        file->hash = read ? hash_bytes(file->hash, piece, (size_t)length) | 1 : 0;
    }
    free(piece);
    return file->hash;
}
