#include "plot/kinds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "dataset/point.h"
#include "plot/bars.h"
#include "summary/screen.h"

enum { MOST_ROWS = 2 * MOST_HEADLINES };

// The lines of one section can share a scale.
typedef enum { OPERATIONS, BANDWIDTH, TRANSFERS, TIMES, FAILURES, SECTION_COUNT } section;

static const struct {
    const char *heading;
    size_t colour;
} SECTIONS[SECTION_COUNT] = {
    [OPERATIONS] = {.heading = "Operations", .colour = 0},
    [BANDWIDTH] = {.heading = "Bandwidth on the device", .colour = 2},
    [TRANSFERS] = {.heading = "Working with the host", .colour = 4},
    [TIMES] = {.heading = "Times (shorter is better)", .colour = 3},
    [FAILURES] = {.heading = "Failed"},
};

typedef struct {
    headlines devices[MOST_DEVICES_IN_A_PICTURE];
    size_t device_count;
    headline lines[MOST_HEADLINES]; // of any device that has a figure there
    size_t line_count;
} card;

static section section_of(const headline *h) {
    const figure f = figure_of(h->row);
    return !figure_exists(f)         ? FAILURES
           : !figure_is_rate(f)      ? TIMES
           : h->line->crosses_bus    ? TRANSFERS
           : f.unit == UNIT_GB_PER_S ? BANDWIDTH
                                     : OPERATIONS;
}

// Its position, or `count`.
static size_t find_line(const headline *lines, size_t count, const char *name) {
    size_t at = 0;
    while (at < count && strcmp(lines[at].line->name, name) != 0) {
        at++;
    }
    return at;
}

static int by_place(const void *left, const void *right) {
    return ORDER(((const headline *)left)->line->place, ((const headline *)right)->line->place);
}

// One that has no line is passed over.
static void take_device(card *c, const findings *found) {
    headlines *const all = &c->devices[c->device_count];
    *all = headlines_of(found);
    c->device_count += all->count > 0;
    for (const headline *h = all->items; WITHIN(h, all->items, all->count); h++) {
        const size_t at = find_line(c->lines, c->line_count, h->line->name);
        if (at < MOST_HEADLINES && (at == c->line_count || h->row->status == STATUS_OK)) {
            c->lines[at] = *h;
            c->line_count += at == c->line_count;
        }
    }
}

// A lone device has the range of a noisy figure in its detail, and others have it after the figure.
static bar bar_of_headline(const headline *h, bool alone) {
    bar b = bar_of(h->row, !alone && headline_is_flattered(h));
    figure low;
    figure high;
    if (finding_is_noisy(h->row, &low, &high)) {
        b.low = low.value;
        b.high = high.value;
        text words = {0};
        text_add(&words, b.words);
        if (!alone && figure_is_rate(low)) {
            text_printf(&words, " (%s to %s)", readable_rate(b.low).s, readable_rate(b.high).s);
        } else if (!alone) {
            text_add(&words, " (");
            figure_add(&words, low);
            text_add(&words, " to ");
            figure_add(&words, high);
            text_add(&words, ")");
        }
        copy_line(b.words, sizeof b.words, words.bytes);
        text_free(&words);
    }
    return b;
}

static bar_row row_of_line(const card *c, const char *name) {
    bar_row row = {.name = name};
    text detail = {0};
    for (size_t i = 0; i < c->device_count; i++) {
        const headlines *const all = &c->devices[i];
        const size_t at = find_line(all->items, all->count, name);
        const headline *const h = at < all->count ? &all->items[at] : NULL;
        row.bars[i] = h ? bar_of_headline(h, c->device_count == 1) : bar_of(NULL, false);
        if (h && c->device_count == 1 && !row.bars[i].failed) {
            headline_add_detail(&detail, all, h);
        }
    }
    copy_line(row.detail, sizeof row.detail, text_string(&detail));
    text_free(&detail);
    return row;
}

// False when no device shows any.
static bool row_of_cache_levels(const card *c, bar_row *row) {
    *row = (bar_row){.name = "caches end at"};
    bool any = false;
    text words = {0};
    for (size_t i = 0; i < c->device_count; i++) {
        const cache_levels *const levels = &c->devices[i].caches;
        any |= levels->count > 0;
        text_clear(&words);
        text_add(&words, levels->count > 0 ? "" : "none seen");
        cache_levels_add(&words, levels, levels->count <= 2);
        row->bars[i].length = NAN;
        copy_line(row->bars[i].words, sizeof row->bars[i].words, words.bytes);
    }
    text_free(&words);
    return any;
}

// False when it says nothing of any device.
static bool row_of_fact(const card *c, const summary_fact *fact, bar_row *row) {
    *row = (bar_row){.name = fact->name};
    bool any = false;
    text words = {0};
    text detail = {0};
    for (size_t i = 0; i < c->device_count; i++) {
        text_clear(&words);
        fact->describe(c->devices[i].found, &words, &detail);
        any |= words.length > 0;
        row->bars[i] = (bar){.length = NAN, .failed = strcmp(text_string(&words), "wrong") == 0};
        copy_line(row->bars[i].words, sizeof row->bars[i].words,
                  words.length > 0 ? words.bytes : "not measured");
    }
    copy_line(row->detail, sizeof row->detail, c->device_count == 1 ? text_string(&detail) : "");
    text_free(&words);
    text_free(&detail);
    return any;
}

// Returns whether a figure of it has a range.
static bool add_section(picture *p, const card *c, section which) {
    bar_row *const rows = allocate(MOST_ROWS, sizeof *rows);
    bar_table table = {.rows = rows, .devices = c->device_count, .colour = SECTIONS[which].colour};
    bool has_range = false;
    for (const headline *h = c->lines; WITHIN(h, c->lines, c->line_count); h++) {
        if (section_of(h) == which) {
            rows[table.count] = row_of_line(c, h->line->name);
            for (size_t i = 0; i < c->device_count; i++) {
                has_range |= rows[table.count].bars[i].high > 0;
            }
            table.count++;
            table.count += h->line->has_cache_levels && row_of_cache_levels(c, &rows[table.count]);
        }
    }
    for (const benchmark_answers *b = DECLARED_ANSWERS; which == TRANSFERS && b->benchmark; b++) {
        const summary_fact *const fact = &b->declared->fact;
        table.count +=
            fact->name && table.count < MOST_ROWS && row_of_fact(c, fact, &rows[table.count]);
    }
    if (table.count > 0) {
        add_bars(p, SECTIONS[which].heading, "", &table);
    }
    free(rows);
    return has_range;
}

// A figure stands for the best point, so failures among the others would go unseen.
static void add_failures(text *out, const subject *s) {
    size_t failed = 0;
    for (size_t i = 0; i < s->own.count; i++) {
        failed += status_is_failure(s->own.items[i]->row.status);
    }
    if (failed > 0) {
        text_join(out, ". ", "");
        text_printf(out, "%zu of %zu point%s failed.", failed, s->own.count, plural(s->own.count));
    }
}

bool add_card(gallery *g) {
    subject with_lines[MOST_DEVICES_IN_A_PICTURE];
    card c = {0};
    for (const subject *s = g->devices.items; WITHIN(s, g->devices.items, g->devices.count); s++) {
        with_lines[c.device_count] = *s;
        take_device(&c, s->found);
    }
    const lineup *const devices = &(lineup){.items = with_lines, .count = c.device_count};
    if (c.line_count == 0) {
        return false;
    }
    qsort(c.lines, c.line_count, sizeof *c.lines, by_place);
    const bool alone = devices->count == 1;
    picture *const p = gallery_open(g, "summary", 0, bars_gp,
                                    alone ? with_lines->title : "OpenCL devices side by side");
    p->is_card = true;
    add_bar_key(p, devices);
    if (alone) {
        text_clear(&p->subtitle);
    } else if (p->subtitle.length == 0) {
        text_printf(&p->subtitle, "The best that each of %zu devices reached", devices->count);
    }
    for (size_t i = 0; i < devices->count; i++) {
        text *const facts = alone ? &p->subtitle : &p->key[i].note;
        screen_add_description(facts, devices->items[i].found);
        add_failures(facts, &devices->items[i]);
    }
    bool has_range = false;
    for (section which = 0; which < SECTION_COUNT; which++) {
        has_range |= add_section(p, &c, which);
    }
    text_printf(&p->remark, "Measured with clsweep. Each %s has a scale of its own.%s",
                alone ? "group" : "line",
                has_range ? " A noisy figure comes with its range, which whiskers mark." : "");
    return true;
}
