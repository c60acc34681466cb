#include "report/page.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "dataset/point.h"

enum {
    EXAMPLES_OF_A_CAUSE = 3,
    MOST_DETAIL_WIDTH = 600,
    MOST_COMMAND_BYTES = 1500,
    MOST_BLOCK_BYTES = 6000,
    MOST_SKIPS = 10
};

typedef struct {
    const measurement *m;
    const result *row;
    size_t place; // of its group, in the comparison's order
    size_t group;
    uint64_t cause;
} mishap;

typedef struct {
    mishap *items;
    size_t count;
} mishaps;

// Details that differ only in their numbers, such as an offset, have one cause.
static uint64_t cause_of(const result *row) {
    uint64_t hash = hash_string(hash_string(row->status, row->benchmark), row->variant);
    bool in_number = false;
    for (const char *at = row->detail; *at; at++) {
        in_number = isdigit((unsigned char)*at) || (in_number && isalnum((unsigned char)*at));
        hash = in_number ? hash : hash_bytes(hash, at, 1);
    }
    return hash;
}

static int by_cause(const void *left, const void *right) {
    const mishap *const a = left;
    const mishap *const b = right;
    const int benchmark = order_benchmarks(a->row, b->row);
    return a->place != b->place   ? ORDER(a->place, b->place)
           : benchmark != 0       ? benchmark
           : a->cause != b->cause ? ORDER(a->cause, b->cause)
                                  : order_points(a->row, b->row);
}

// The caller frees the items.
static mishaps gather(const comparison *c, bool skips) {
    size_t *const place_of = allocate(c->group_count, sizeof *place_of);
    for (size_t place = 0; place < c->group_count; place++) {
        place_of[c->order[place]] = place;
    }
    mishaps all = {allocate(c->data->count, sizeof *all.items)};
    for (size_t i = 0; i < c->data->count; i++) {
        const measurement *const m = &c->data->items[i];
        const result *const row = !skips                            ? m->failure
                                  : m->row.status == STATUS_SKIPPED ? &m->row
                                                                    : NULL;
        if (row) {
            const size_t g = c->group_of[i];
            all.items[all.count++] = (mishap){m, row, place_of[g], g, cause_of(row)};
        }
    }
    qsort(all.items, all.count, sizeof *all.items, by_cause);
    free(place_of);
    return all;
}

static mishaps take_cause(mishaps *rest) {
    mishaps alike = {rest->items, 1};
    while (alike.count < rest->count && rest->items[alike.count].cause == alike.items->cause &&
           rest->items[alike.count].group == alike.items->group) {
        alike.count++;
    }
    rest->items += alike.count;
    rest->count -= alike.count;
    return alike;
}

// The detail is a comment, so that the block can be pasted into a shell.
static void add_example(text *block, const mishap *example) {
    const measurement *const m = example->m;
    text_join(block, "\n", "# ");
    add_shortened(block, *example->row->detail ? example->row->detail : "no detail",
                  MOST_DETAIL_WIDTH);
    if (m->repeats > 0) {
        text_printf(block, " (%zu of %zu runs%s)", m->failures, m->failures + m->repeats,
                    m->row.status == STATUS_OK ? "; a later run was ok" : "");
    }
    text_add(block, "\n");
    if (strlen(example->row->command) <= MOST_COMMAND_BYTES) {
        text_add_line(block, example->row->command);
    } else {
        text_add(block, "# The command is too long to show. It is in the result file.");
    }
}

static void write_cause(page *p, mishaps alike, size_t examples) {
    text words = {0};
    text_printf(&words, "%s:", STATUS_NAMES[alike.items->row->status]);
    add_work(&words, alike.items->row, false, false);
    text_printf(&words, " on %s", p->c->groups[alike.items->group].name);
    if (alike.count > 1) {
        text_printf(&words, ", %zu points", alike.count);
    }
    p->form->heading(&p->out, 3, words.bytes);
    text_clear(&words);
    size_t shown = 0;
    for (; shown < MIN(examples, alike.count) && words.length < MOST_BLOCK_BYTES; shown++) {
        add_example(&words, &alike.items[shown]);
    }
    if (shown < alike.count) {
        text_printf(&words, "\n# and %zu more like this", alike.count - shown);
    }
    p->form->code(&p->out, words.bytes, "");
    text_free(&words);
}

void write_failures(page *p) {
    enum { FEW = 20 };
    const mishaps all = gather(p->c, false);
    if (all.count > 0) {
        page_section(p, "Failures");
    }
    mishaps rest = all;
    while (rest.count > 0 && page_has_room(p)) {
        const mishaps alike = take_cause(&rest);
        write_cause(p, alike, all.count <= FEW ? FEW : EXAMPLES_OF_A_CAUSE);
    }
    if (rest.count > 0) {
        page_printf(p,
                    "%zu more failed points are left out for room. The result file has them all.",
                    rest.count);
    }
    free(all.items);
}

void write_skips(page *p) {
    const mishaps all = gather(p->c, true);
    table t = {0};
    table_add_headings(&t, "points,group,work,for example");
    text words = {0};
    mishaps rest = all;
    while (rest.count > 0 && table_rows(&t) < MOST_SKIPS) {
        const mishaps alike = take_cause(&rest);
        table_add(&t, count_cell(CELL_COUNT, (int64_t)alike.count));
        add_shortened(&words, p->c->group_count > 1 ? p->c->groups[alike.items->group].name : "",
                      30);
        table_take(&t, &words);
        add_work(&words, alike.items->row, false, false);
        table_take(&t, &words);
        add_shortened(&words, alike.items->row->detail, 160);
        table_take(&t, &words);
    }
    if (all.count > 0) {
        page_section(p, "Skipped");
    }
    table_drop_empty_columns(&t);
    page_take_table(p, &t);
    if (rest.count > 0) {
        page_printf(p, "%zu more points were skipped.", rest.count);
    }
    text_free(&words);
    free(all.items);
}
