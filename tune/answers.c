#include "tune/answers.h"

#include <errno.h>
#include <string.h>

#include "os/os.h"

// Ahead of each output's data and blanks.
typedef struct {
    int64_t data_bytes, blanks_bytes, type_kind, type_bytes;
    double scales[MOST_FIELDS];
} output_head;

static void take_entry(answer_book *self, const entry *e) {
    self->seen[e->kind]++;
    if (e->kind <= ENTRY_ANSWER && self->count < MOST_ANSWERS) {
        self->kept[self->count++] = *e;
    }
}

answer_book book_read(int file, uint64_t key) {
    answer_book self = {.file = file, .key = key};
    for (entry e; os_read_at(file, &e, sizeof e, self.end) && e.key != 0;
         self.end = e.offset + e.bytes) {
        if (e.key == key) {
            take_entry(&self, &e);
        }
    }
    return self;
}

static bool put(int file, const void *bytes, int64_t length, int64_t *offset) {
    *offset += length;
    return length == 0 || os_write_at(file, bytes, (size_t)length, *offset - length);
}

void book_add(scope *s, answer_book *self, entry_kind kind, const char *point_words,
              const snapshot *const *outputs, size_t count) {
    entry e = {.key = self->key, .kind = kind, .offset = self->end + (int64_t)sizeof e};
    copy_line(e.description, sizeof e.description, point_words);
    int64_t end = e.offset;
    bool written = true;
    for (size_t i = 0; i < count && written; i++) {
        const snapshot *const o = outputs[i];
        if (o) {
            output_head head = {.data_bytes = o->bytes,
                                .blanks_bytes = o->blanks ? snapshot_blanks_bytes(o) : 0,
                                .type_kind = o->layout.fields->type->kind,
                                .type_bytes = o->layout.fields->type->bytes};
            memcpy(head.scales, o->scales, sizeof head.scales);
            written = put(self->file, &head, sizeof head, &end) &&
                      put(self->file, o->data, head.data_bytes, &end) &&
                      put(self->file, o->blanks, head.blanks_bytes, &end);
        }
    }
    e.bytes = end - e.offset;
    // A worker that died here may have left bytes beyond the end, so a key of 0 marks that.
    if (written && os_write_at(self->file, &(uint64_t){0}, sizeof e.key, end) &&
        os_write_at(self->file, &e, sizeof e, self->end)) {
        self->end = end;
        take_entry(self, &e);
    } else {
        scope_fail(s, FAILURE_FILE, "cannot keep the right answer in %s: %s", os_temporary_folder(),
                   strerror(errno));
    }
}

static bool get(int file, void *bytes, int64_t length, int64_t *offset) {
    *offset += length;
    return length == 0 || os_read_at(file, bytes, (size_t)length, *offset - length);
}

snapshot book_load(scope *s, const answer_book *self, const snapshot *like, int64_t *offset) {
    const scalar_type *const type = like->layout.fields->type;
    output_head head = {0};
    bool read = get(self->file, &head, sizeof head, offset);
    if (read && (head.type_kind != type->kind || head.type_bytes != type->bytes)) {
        scope_fail(s, FAILURE_ARGUMENTS,
                   "an output's type differs within one problem: make its macro a --problem");
        head = (output_head){0};
    }
    snapshot loaded = snapshot_make(&like->layout, head.data_bytes);
    loaded.blanks_are_data = like->blanks_are_data;
    loaded.has_scales = true;
    memcpy(loaded.scales, head.scales, sizeof loaded.scales);
    loaded.blanks = head.blanks_bytes > 0 ? allocate((size_t)head.blanks_bytes, 1) : NULL;
    read = read && get(self->file, loaded.data, head.data_bytes, offset) &&
           get(self->file, loaded.blanks, head.blanks_bytes, offset);
    if (!read) {
        scope_fail(s, FAILURE_FILE, "the right answer can no longer be read: %s", strerror(errno));
    }
    return loaded;
}
