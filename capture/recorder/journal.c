#include "recorder/journal.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"

static void add_entry(journal *j, const sighting *seen) {
    if (string_list_find(&j->kernels_seen, seen->kernel) == j->kernels_seen.count) {
        string_list_add(&j->kernels_seen, seen->kernel);
    }
    if (j->kernels.count > 0 && string_list_find(&j->kernels, seen->kernel) == j->kernels.count) {
        return;
    }
    journal_entry *const e = allocate(1, sizeof *e);
    e->seen = *seen;
    snprintf(e->stem, sizeof e->stem, "%03zu-%.100s", j->count + 1, seen->kernel);
    for (char *at = strchr(e->stem, '-') + 1; *at; at++) {
        *at = isalnum((unsigned char)*at) ? *at : '_';
    }
    j->entries = room_for_one_more(j->entries, j->count, sizeof *j->entries);
    j->entries[j->count++] = e;
    j->board->tallies[seen->slot].contents =
        j->archive.folder ? CONTENTS_WANTED : CONTENTS_UNWANTED;
}

static journal_entry *entry_in_slot(const journal *j, int64_t slot) {
    for (size_t i = j->count; i-- > 0;) {
        if (j->entries[i]->seen.slot == slot) {
            return j->entries[i];
        }
    }
    return NULL;
}

static void set(text *t, const char *string) {
    text_clear(t);
    text_add(t, string);
}

// The limit is applied before the application has to read anything, and to the worst case.
static bool has_room(journal *j, dialogue *d) {
    int64_t bytes = 0;
    for (size_t i = 0; i < d->take.call.memory_count; i++) {
        bytes = saturating_sum(bytes, saturating_product(2, d->take.call.memories[i].bytes));
    }
    if (!archive_has_room(&j->archive, bytes)) {
        text_printf(&d->about->reason, "its %s could take the folder past %s, which is --max-size",
                    readable_bytes(bytes).s, readable_bytes(j->archive.most_bytes).s);
    }
    return d->about->reason.length == 0;
}

static void add_path(text *out, const journal *j, const journal_entry *e, const char *ending) {
    text_printf(out, "%s/%s%s", j->archive.folder, e->stem, ending);
}

static bool write_case(journal *j, dialogue *d) {
    journal_entry *const e = d->about;
    d->take.failure = e->failure.length > 0 ? e->failure.bytes : NULL;
    text name = {0};
    text_printf(&name, "%s.json", e->stem);
    e->has_case =
        e->reason.length == 0 && case_file_write(&j->archive, name.bytes, &e->seen, &d->take);
    if (!e->has_case) {
        // One that was written before the launch would say that the launch never ended.
        text_clear(&name);
        add_path(&name, j, e, ".json");
        remove(name.bytes);
        text_add(&e->reason, e->reason.length == 0 ? text_string(&j->archive.problem) : "");
        text_clear(&e->failure);
    }
    text_free(&name);
    return e->has_case;
}

static reply hear_of_contents(journal *j, dialogue *d, part_kind kind, const char *bytes,
                              size_t length) {
    take *const t = &d->take;
    switch (kind) {
    case PART_RECIPE:
    case PART_BINARY:
        text_add_bytes(kind == PART_RECIPE ? &t->recipe : &t->binary, bytes, length);
        return REPLY_NONE;
    case PART_VALUE:
        text_add_bytes(&t->values[t->value_count++], bytes, length);
        return REPLY_NONE;
    case PART_CALL:
        memcpy(&t->call, bytes, sizeof t->call);
        if (!has_room(j, d)) {
            return REPLY_STOP;
        }
        set(&d->about->failure, "the application ended during this launch");
        return REPLY_GO_ON;
    case PART_OUTCOME:
    case PART_REASON:
        set(kind == PART_OUTCOME ? &d->about->failure : &d->about->reason, bytes);
        return REPLY_NONE;
    case PART_READY:
        return write_case(j, d) ? REPLY_GO_ON : REPLY_STOP;
    default:
        return REPLY_STOP;
    }
}

reply journal_hear(journal *j, dialogue *d, part_kind kind, char *bytes, size_t length) {
    reply answer = REPLY_GO_ON;
    if (kind == PART_CONTENTS && d->take.content_count < COUNT_OF(d->take.contents)) {
        d->take.contents[d->take.content_count++] = bytes;
        return REPLY_NONE;
    }
    if (kind == PART_HELLO) {
        j->processes++;
    } else if (kind == PART_SIGHTING && length == sizeof(sighting)) {
        add_entry(j, (const sighting *)bytes);
    } else if (kind == PART_SLOT && length == sizeof(int64_t)) {
        d->about = entry_in_slot(j, *(const int64_t *)bytes);
        answer = REPLY_NONE;
    } else {
        answer = d->about ? hear_of_contents(j, d, kind, bytes, length) : REPLY_STOP;
    }
    free(bytes);
    return answer;
}

void dialogue_free(dialogue *d) {
    take_free(&d->take);
}

static void add_reason(text *out, const journal *j, const tally *t) {
    if (t->launches <= j->skipped_launches) {
        text_printf(out, "it was launched only %" PRId64 " time%s, and --skip is %" PRId64,
                    t->launches, t->launches == 1 ? "" : "s", j->skipped_launches);
    } else {
        text_add(out, t->obstacle == OBSTACLE_USER_EVENT
                          ? "a user event was not yet set, so waiting for it could have hung"
                      : t->obstacle == OBSTACLE_CALLBACK
                          ? "it was launched from a callback, in which nothing may wait"
                          : "the application ended before its inputs were read");
    }
}

void journal_close(journal *j) {
    // The notes may pass the limit, which they may be about.
    j->archive.most_bytes = INT64_MAX;
    for (size_t i = 0; j->archive.folder && i < j->count; i++) {
        journal_entry *const e = j->entries[i];
        if (e->has_case) {
            continue;
        }
        text_clear(&e->failure);
        if (e->reason.length == 0) {
            add_reason(&e->reason, j, &j->board->tallies[e->seen.slot]);
        }
        text name = {0};
        text line = {0};
        text_printf(&name, "%s.txt", e->stem);
        text_printf(&line, "%s\n", e->reason.bytes);
        archive_write(&j->archive, name.bytes, line.bytes, line.length);
        text_free(&name);
        text_free(&line);
    }
}
