#include "plot/kinds.h"

#include <math.h>
#include <string.h>

#include "base/units.h"
#include "dataset/point.h"
#include "summary/screen.h"

extern const char curves_gp[];

enum { MOST_CURVES = 24, MOST_TICKS = 10, MOST_MARKS = MOST_CACHE_LEVELS };

// Starts as {0}, with the first two members set.
typedef struct {
    figure_unit unit;
    bool of_runs; // the time of a run stands in for each figure
    text points;
    string_list names;
    size_t colours[MOST_CURVES], dashes[MOST_CURVES];
    numbering variants;
    size_t left_out, longest;
    struct {
        int64_t bytes;
        text label;
    } marks[MOST_MARKS];
    size_t mark_count;
    int64_t first_size, last_size;
    double low, high;
} curves;

static void curves_free(curves *c) {
    for (size_t i = 0; i < c->mark_count; i++) {
        text_free(&c->marks[i].label);
    }
    text_free(&c->points);
    string_list_free(&c->names);
    numbering_free(&c->variants);
}

// Adds the best figure at each size, and returns how many there are.
static size_t add_points(curves *c, selection work) {
    size_t count = 0;
    while (work.count > 0) {
        const measurement *const m = selection_best(selection_take(&work, order_sizes));
        const figure f = figure_of(&m->row);
        const double value = c->of_runs          ? (double)m->row.median_ns
                             : f.unit == c->unit ? f.value
                                                 : 0;
        if (figure_exists(f) && value > 0 && m->row.bytes > 0) {
            text_printf(&c->points, "%g %g\n", (double)m->row.bytes, value);
            c->first_size = c->first_size > 0 ? MIN(c->first_size, m->row.bytes) : m->row.bytes;
            c->last_size = MAX(c->last_size, m->row.bytes);
            c->low = c->low > 0 ? fmin(c->low, value) : value;
            c->high = fmax(c->high, value);
            count++;
        }
    }
    return count;
}

static bool spans_sizes(selection work) {
    return work.items[0]->row.bytes != work.items[work.count - 1]->row.bytes;
}

// A curve for each kind of work: a colour for each variant, and a dash for each curve of it.
static void add_curves(curves *c, selection benchmark) {
    bool several_data = false;
    bool any_spans = false;
    for (selection rest = benchmark; rest.count > 0;) {
        any_spans |= spans_sizes(selection_take(&rest, order_work));
    }
    for (size_t i = 1; i < benchmark.count; i++) {
        several_data |= strcmp(benchmark.items[i]->row.data, benchmark.items[0]->row.data) != 0;
    }
    while (benchmark.count > 0) {
        const selection work = selection_take(&benchmark, order_work);
        const size_t at = c->names.count;
        // Lone markers among curves would only crowd the key.
        const bool drawn = at < MOST_CURVES && (spans_sizes(work) || !any_spans);
        const size_t count = drawn ? add_points(c, work) : 0;
        c->left_out += count == 0 && measurement_has_figure(selection_best(work));
        if (count == 0) {
            continue;
        }
        text_add(&c->points, "\n\n");
        result row = work.items[0]->row;
        row.benchmark = "";
        text name = {0};
        text shortened = {0};
        add_work(&name, &row, strcmp(row.memory, "device") != 0, several_data);
        add_shortened(&shortened, text_string(&name), 32);
        string_list_add(&c->names, shortened.bytes);
        text_free(&name);
        text_free(&shortened);
        c->longest = MAX(c->longest, count);
        c->colours[at] = numbering_of(&c->variants, hash_string(0, row.variant));
        c->dashes[at] = at > 0 && c->colours[at] == c->colours[at - 1] ? c->dashes[at - 1] + 1 : 0;
    }
}

static void add_ticks(picture *p, const curves *c) {
    const int first = (int)ceil(log2((double)c->first_size));
    const int last = MIN((int)floor(log2((double)c->last_size)), 62);
    text ticks = {0};
    int stride = 1;
    while ((last - first) / stride >= MOST_TICKS) {
        stride *= 2;
    }
    for (int power = last; power >= first; power -= stride) {
        const int64_t size = INT64_C(1) << power;
        text_printf(&ticks, SIZE_IN_A_BLOCK " %zu\n", (double)size,
                    picture_word(p, readable_bytes(size).s));
    }
    const int64_t ends[] = {c->first_size, c->last_size};
    for (size_t i = 0; last <= first && i < COUNT_OF(ends); i++) {
        text_printf(&ticks, SIZE_IN_A_BLOCK " %zu\n", (double)ends[i],
                    picture_word(p, readable_bytes(ends[i]).s));
    }
    picture_block(p, "ticks", &ticks);
}

// Returns the empty label of a new vertical line.
static text *add_mark(curves *c, int64_t bytes) {
    c->marks[c->mark_count].bytes = bytes;
    return &c->marks[c->mark_count++].label;
}

static picture curves_picture(curves *c, const char *title, const subject *s, const char *remark,
                              const answers *declared) {
    picture p = picture_start(curves_gp, title, s->title, remark);
    p.height = MAX(p.height, 210 + 23 * (int)c->names.count);
    text list = {0};
    size_t key_width = 0;
    for (size_t i = 0; i < c->names.count; i++) {
        text_printf(&list, "%zu %zu %zu\n", picture_word(&p, c->names.items[i]), c->colours[i],
                    c->dashes[i]);
        key_width = MAX(key_width, display_width(c->names.items[i]));
    }
    picture_block(&p, "curves", &list);
    picture_block(&p, "points", &c->points);
    add_ticks(&p, c);
    for (size_t i = 0; i < c->mark_count; i++) {
        text_printf(&list, SIZE_IN_A_BLOCK " %zu\n", (double)c->marks[i].bytes,
                    picture_word(&p, c->marks[i].label.bytes));
    }
    picture_block(&p, "marks", &list);
    picture_axis(&p, "axis_text", c->unit, "");
    picture_number(&p, "size_text",
                   (double)picture_word(&p, declared->size_is_working_set ? "working set"
                                                                          : "size of one buffer"));
    picture_number(&p, "marks_above", declared->size_is_working_set);
    picture_number(&p, "is_time", !figure_is_rate((figure){.unit = c->unit}));
    picture_number(&p, "low", c->low);
    picture_number(&p, "high", c->high);
    picture_number(&p, "key_width", (double)key_width);
    picture_number(&p, "first_size", (double)c->first_size);
    picture_number(&p, "last_size", (double)c->last_size);
    picture_number(&p, "mark_count", (double)c->mark_count);
    return p;
}

static void mark_cache_levels(curves *c, const findings *found) {
    const cache_levels caches = headlines_of(found).caches;
    for (size_t i = 0; i < caches.count; i++) {
        const int64_t end = caches.items[i].end_bytes;
        if (end >= c->first_size && end <= c->last_size) {
            text_add(add_mark(c, end), readable_bytes(end).s);
        }
    }
}

static void add_curves_in(gallery *g, const subject *s, selection benchmark,
                          const answers *declared, figure_unit unit) {
    const char *const name = benchmark.items[0]->row.benchmark;
    curves c = {unit};
    add_curves(&c, benchmark);
    if (c.longest > (declared->always_curves ? 0 : 1)) {
        text title = {0};
        text remark = {0};
        text_printf(&title, "%s: %s by %s", name, UNIT_QUANTITIES[unit],
                    declared->size_is_working_set ? "working set" : "size");
        text_add(&remark, "The best point at each size.");
        if (c.left_out > 0) {
            text_printf(&remark, " Not drawn, for lack of sizes, %s or room: %zu more.",
                        UNIT_QUANTITIES[unit], c.left_out);
        }
        if (declared->size_is_working_set) {
            mark_cache_levels(&c, s->found);
            text_add(&remark,
                     c.mark_count > 0 ? " Dotted: where the latency shows a cache to end." : "");
        }
        picture p = curves_picture(&c, title.bytes, s, remark.bytes, declared);
        text_clear(&title);
        text_printf(&title, "%s sizes", name);
        gallery_add(g, &p, s->name, title.bytes);
        text_free(&title);
        text_free(&remark);
    }
    curves_free(&c);
}

void add_size_curves(gallery *g, const subject *s, selection benchmark, const answers *declared) {
    bool drawn[UNIT_COUNT] = {false};
    for (size_t i = 0; i < benchmark.count; i++) {
        const result *const row = &benchmark.items[i]->row;
        if (has_figure_of_work(row) && !drawn[figure_of(row).unit] && !names_its_problem(row)) {
            drawn[figure_of(row).unit] = true;
            add_curves_in(g, s, benchmark, declared, figure_of(row).unit);
        }
    }
}

void add_races(gallery *g, const subject *s, selection benchmark, const answers *declared) {
    const char *const name = benchmark.items[0]->row.benchmark;
    curves c = {UNIT_NS, true};
    add_curves(&c, benchmark);
    if (c.names.count == 0) {
        curves_free(&c);
        return;
    }
    add_curves(&c, selection_of_benchmark(s->host, name));
    text remark = {0};
    for (const answer *race = declared->races; race->title && c.mark_count < MOST_MARKS; race++) {
        const break_even b =
            break_even_of(s->found, query_of(race->rows, name), query_of(race->against, name));
        const readable from = readable_bytes(b.from_bytes);
        if (b.from_bytes > 0) {
            text_printf(&remark, "%s beats the host from %s. ", race->title, from.s);
            text_printf(add_mark(&c, b.from_bytes), "%s: break-even at %s", race->rows.variants,
                        from.s);
        } else if (b.last_bytes > 0) {
            text_printf(&remark, "%s does not break even. ", race->title);
        }
    }
    text title = {0};
    text_printf(&title, "%s: host against device", name);
    picture p = curves_picture(&c, title.bytes, s, text_string(&remark), declared);
    text_clear(&title);
    text_printf(&title, "%s break-even", name);
    gallery_add(g, &p, s->name, title.bytes);
    text_free(&title);
    text_free(&remark);
    curves_free(&c);
}
