#include "job/resume.h"

#include <stdlib.h>
#include <string.h>

#include "formats/reader.h"

static uint64_t key_of(const result *row) {
    const uint64_t parts[] = {result_point_hash(row), result_device_hash(row),
                              (uint64_t)row->repeat};
    return hash_string(hash_string(hash_bytes(0, parts, sizeof parts), row->driver), row->label);
}

// Spells the row as this run would. False if it cannot apply to this run.
static bool bring_up_to_date(earlier_rows *earlier, result *row) {
    for (size_t i = 0; i < earlier->settings->benchmark_count && row->schema == 1; i++) {
        const benchmark *const b = earlier->settings->benchmarks[i];
        if (b->update_params && strcmp(b->name, row->benchmark) == 0) {
            text_clear(&earlier->params);
            const bool applies = b->update_params(row, &earlier->params);
            row->params = text_string(&earlier->params);
            return applies;
        }
    }
    return true;
}

static void remember(const result *as_read, void *context) {
    earlier_rows *const earlier = context;
    result row = *as_read;
    if ((row.status == STATUS_SKIPPED && strcmp(row.detail, GIVEN_UP) == 0) ||
        !bring_up_to_date(earlier, &row)) {
        return;
    }
    earlier->rows = room_for_one_more(earlier->rows, earlier->count, sizeof *earlier->rows);
    earlier->rows[earlier->count] = (earlier_row){key_of(&row), (uint32_t)earlier->count,
                                                  row.status, result_has_note(&row, "unverified")};
    earlier->count++;
}

static int compare_keys(const void *a, const void *b) {
    const uint64_t first = ((const earlier_row *)a)->key;
    const uint64_t second = ((const earlier_row *)b)->key;
    return ORDER(first, second);
}

static bool replaces(const earlier_row *one, const earlier_row *other) {
    const bool skipped = one->status == STATUS_SKIPPED;
    return skipped == (other->status == STATUS_SKIPPED) ? one->sequence > other->sequence
                                                        : !skipped;
}

static void keep_one_for_each_key(earlier_rows *earlier) {
    size_t kept = 0;
    for (size_t i = 1; i < earlier->count; i++) {
        const earlier_row next = earlier->rows[i];
        if (next.key != earlier->rows[kept].key) {
            earlier->rows[++kept] = next;
        } else if (replaces(&next, &earlier->rows[kept])) {
            earlier->rows[kept] = next;
        }
    }
    earlier->count = kept + 1;
}

void earlier_rows_load(earlier_rows *earlier, const char *path, const settings *s) {
    earlier->settings = s;
    text problem = {0};
    if (!results_read(path, "benchmark variant status repeat host label device driver", remember,
                      earlier, &problem)) {
        die(EXIT_BAD_INPUT, "cannot resume: %s", text_string(&problem));
    }
    text_free(&problem);
    if (earlier->count > 0) {
        qsort(earlier->rows, earlier->count, sizeof *earlier->rows, compare_keys);
        keep_one_for_each_key(earlier);
    }
}

earlier_row *earlier_rows_find(const earlier_rows *earlier, const result *row) {
    if (earlier->count == 0) {
        return NULL;
    }
    const earlier_row wanted = {.key = key_of(row)};
    return bsearch(&wanted, earlier->rows, earlier->count, sizeof wanted, compare_keys);
}

bool earlier_row_stands(const earlier_row *found, const plan *planned, bool retry_failed) {
    return found && (!retry_failed || found->status == STATUS_OK || planned->skip.length > 0);
}

typedef struct {
    earlier_rows *earlier;
    earlier_visitor visit;
    void *context;
} rereading;

static void reread(const result *as_read, void *context) {
    const rereading *const r = context;
    result row = *as_read;
    const earlier_row *const found =
        bring_up_to_date(r->earlier, &row) ? earlier_rows_find(r->earlier, &row) : NULL;
    if (found && found->status == row.status) {
        r->visit(&row, found, r->context);
    }
}

void earlier_rows_reread(earlier_rows *earlier, const char *path, earlier_visitor visit,
                         void *context) {
    text problem = {0};
    if (!results_read(path, "", reread, &(rereading){earlier, visit, context}, &problem)) {
        complain("the rows that were there already are left out: %s", text_string(&problem));
    }
    text_free(&problem);
}

static void recall(const result *row, const earlier_row *entry, void *context) {
    (void)context;
    if (entry->resumed_for) {
        findings_add(entry->resumed_for, row);
    }
}

void earlier_rows_recall(earlier_rows *earlier, const char *path) {
    earlier_rows_reread(earlier, path, recall, NULL);
}

void earlier_rows_free(earlier_rows *earlier) {
    free(earlier->rows);
    text_free(&earlier->params);
}
