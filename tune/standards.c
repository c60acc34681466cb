#include "tune/standards.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/os.h"

// Ahead of each output's data and blanks.
typedef struct {
    int64_t data_bytes, blanks_bytes, type_kind, type_bytes;
} output_head;

static void take_entry(standards *self, const entry *e) {
    self->seen[e->kind]++;
    if (e->kind <= ENTRY_FRAGMENT) {
        self->count = e->kind == ENTRY_FRAGMENT ? self->count : 0;
        self->current = reallocate(self->current, self->count + 1, sizeof *self->current);
        self->current[self->count++] = *e;
        self->edition = (uint32_t)e->edition;
    }
}

standards standards_read(int file, uint64_t key) {
    standards self = {file, key};
    for (entry e; os_read_at(file, &e, sizeof e, self.end) && e.key != 0;
         self.end = e.offset + e.bytes) {
        if (e.key == key) {
            take_entry(&self, &e);
        }
    }
    return self;
}

void standards_free(standards *self) {
    free(self->current);
}

static bool put(int file, const void *bytes, int64_t length, int64_t *offset) {
    *offset += length;
    return length == 0 || os_write_at(file, bytes, (size_t)length, *offset - length);
}

void standards_add(scope *s, standards *self, entry_kind kind, const char *description,
                   const snapshot *outputs, size_t count) {
    entry e = {self->key, kind, self->edition + 1, self->end + (int64_t)sizeof e};
    copy_line(e.description, sizeof e.description, description);
    int64_t end = e.offset;
    bool written = true;
    for (const snapshot *o = outputs; count > 0 && written; o++, count--) {
        if (o->data) {
            const output_head head = {snapshot_bytes(o), o->blanks ? snapshot_blanks_bytes(o) : 0,
                                      o->type->kind, o->type->bytes};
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

snapshot standards_load(scope *s, const standards *self, const snapshot *like, int64_t *offset) {
    output_head head = {0};
    bool read = get(self->file, &head, sizeof head, offset);
    if (read && (head.type_kind != like->type->kind || head.type_bytes != like->type->bytes)) {
        scope_fail(s, FAILURE_ARGUMENTS,
                   "an output's type differs within one problem: make its macro a --problem");
        head = (output_head){0};
    }
    snapshot loaded = snapshot_make(like->type, head.data_bytes, like->has_idle_lanes);
    loaded.blanks = head.blanks_bytes > 0 ? allocate((size_t)head.blanks_bytes, 1) : NULL;
    read = read && get(self->file, loaded.data, head.data_bytes, offset) &&
           get(self->file, loaded.blanks, head.blanks_bytes, offset);
    if (!read) {
        scope_fail(s, FAILURE_FILE, "the right answer can no longer be read: %s", strerror(errno));
    }
    return loaded;
}
