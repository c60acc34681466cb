#include "trace/data.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "os/os.h"

enum { MOST_LISTED_WORDS = 64 };

// Hands each block of the pattern to the file, if there is one, and returns the hash of all.
static uint64_t go_through(const pattern *data, int64_t bytes, FILE *file) {
    uint32_t block[PATTERN_BLOCK_WORDS];
    uint64_t hash = 0;
    for (int64_t at = 0; at < bytes; at += (int64_t)sizeof block) {
        const int64_t length = MIN((int64_t)sizeof block, bytes - at);
        pattern_write(data, at, length, block);
        hash = hash_bytes(hash, block, (size_t)length);
        if (file) {
            fwrite(block, 1, (size_t)length, file);
        }
    }
    return hash;
}

static void write_file(spelling *self, const char *name, const pattern *data, int64_t bytes) {
    text path = {0};
    text_printf(&path, "%s/%s", self->data_folder, name);
    os_draft draft;
    const bool opened = os_draft_open(&draft, path.bytes);
    if (opened) {
        go_through(data, bytes, draft.stream);
    }
    if ((!opened || !os_draft_commit(&draft)) && self->problem.length == 0) {
        text_printf(&self->problem, "cannot write %s: %s", path.bytes, strerror(errno));
    }
    text_free(&path);
}

// The file is named after its contents, so programs in one folder can share it and never clash.
static const char *spell_as_file(spelling *self, const pattern *data, int64_t bytes) {
    char name[32];
    snprintf(name, sizeof name, "data-%012" PRIx64 ".bin", go_through(data, bytes, NULL) >> 16);
    if (string_list_find(&self->data_files, name) == self->data_files.count) {
        string_list_add(&self->data_files, name);
        write_file(self, name, data, bytes);
    }
    return spell_function(self, "from_file",
                          "static const cl_uint *words;\n"
                          "if (!words) words = read_file(\"%s\", %" PRId64 ");\n"
                          "return words[i];",
                          name, bytes);
}

const char *spell_pattern(spelling *self, const pattern *data, int64_t bytes) {
    uint32_t words[MOST_LISTED_WORDS] = {0};
    if (data->spell) {
        return data->spell(data, self);
    }
    if (bytes > (int64_t)sizeof words) {
        return spell_as_file(self, data, bytes);
    }
    pattern_write(data, 0, bytes, words);
    return spell_cycle(self, "listed", words, (size_t)(bytes + 3) / 4, "");
}
