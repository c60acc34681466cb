#include "plot/kinds.h"

#include <math.h>
#include <string.h>

#include "base/units.h"
#include "dataset/point.h"
#include "summary/screen.h"

extern const char curves_gp[];

enum { MOST_CURVES = 24, MOST_PANELS = 12, MOST_STRETCHES = 100, FEW_SIZES = 5 };

// A panel as it is being filled. Starts as {0}, with the first three members set.
typedef struct {
    picture *p;
    figure_unit unit;
    bool of_runs; // the time of a run stands in for each figure
    text points, styles, marks;
    size_t mark_count;
    int64_t last_mark;
    int64_t first_size, last_size;
    double low, high;
} curves;

typedef struct {
    int64_t bytes; // 0: there is none
    double value;
} dot;

// The best figure at the next size that has one.
static dot take_dot(const curves *c, selection *work) {
    while (work->count > 0) {
        const result *const row = &selection_best(selection_take(work, order_sizes))->row;
        const figure f = figure_of(row);
        const double value = c->of_runs ? (double)row->median_ns : f.unit == c->unit ? f.value : 0;
        if (figure_exists(f) && value > 0 && row->bytes > 0) {
            return (dot){.bytes = row->bytes, .value = value};
        }
    }
    return (dot){0};
}

static size_t count_dots(const curves *c, selection work) {
    size_t count = 0;
    while (take_dot(c, &work).bytes > 0) {
        count++;
    }
    return count;
}

static void add_dot(curves *c, dot d) {
    text_printf(&c->points, SIZE_IN_A_BLOCK " %g\n", (double)d.bytes, d.value);
    c->first_size = c->first_size > 0 ? MIN(c->first_size, d.bytes) : d.bytes;
    c->last_size = MAX(c->last_size, d.bytes);
    c->low = c->low > 0 ? fmin(c->low, d.value) : d.value;
    c->high = fmax(c->high, d.value);
}

// Each short stretch of the axis keeps its lowest and its highest dot, so that no cliff is lost.
static void add_curve(curves *c, selection work, const char *name, size_t style) {
    const size_t count = count_dots(c, work);
    if (count == 0) {
        return;
    }
    const double last_bytes = (double)work.items[work.count - 1]->row.bytes;
    dot next = take_dot(c, &work);
    const double stretch =
        count > MOST_STRETCHES ? pow(last_bytes / (double)next.bytes, 1.0 / MOST_STRETCHES) : 1;
    while (next.bytes > 0) {
        dot low = next;
        dot high = next;
        const double end = (double)next.bytes * stretch;
        while ((next = take_dot(c, &work)).bytes > 0 && (double)next.bytes < end) {
            low = next.value < low.value ? next : low;
            high = next.value >= high.value ? next : high;
        }
        add_dot(c, low.bytes < high.bytes ? low : high);
        if (low.bytes != high.bytes) {
            add_dot(c, low.bytes < high.bytes ? high : low);
        }
    }
    text_add(&c->points, "\n\n");
    text_printf(&c->styles, "%zu %d\n", picture_key(c->p, name, KEY_LINE, style)->style,
                count > MOST_STRETCHES ? 10 : 1);
}

static void add_mark(curves *c, int64_t bytes) {
    if (bytes >= c->first_size && bytes <= c->last_size && bytes != c->last_mark) {
        text_printf(&c->marks, SIZE_IN_A_BLOCK " %zu\n", (double)bytes,
                    picture_word(c->p, readable_bytes(bytes).s));
        c->mark_count++;
        c->last_mark = bytes;
    }
}

static void add_ticks(const curves *c) {
    const int first = (int)ceil(log2((double)c->first_size));
    const int last = MIN((int)floor(log2((double)c->last_size)), 62);
    text ticks = {0};
    for (int power = last; last > first && power >= first; power--) {
        const int64_t size = INT64_C(1) << power;
        text_printf(&ticks, SIZE_IN_A_BLOCK " %zu\n", (double)size,
                    picture_word(c->p, readable_bytes(size).s));
    }
    const int64_t ends[] = {c->first_size, c->last_size};
    for (size_t i = 0; last <= first && i < COUNT_OF(ends); i++) {
        text_printf(&ticks, SIZE_IN_A_BLOCK " %zu\n", (double)ends[i],
                    picture_word(c->p, readable_bytes(ends[i]).s));
    }
    picture_block(c->p, "ticks", &ticks);
}

// Makes the curves a panel, and frees them.
static void add_panel(curves *c, const char *heading, const char *note, const answers *declared) {
    picture *const p = c->p;
    picture_panel(p, heading, note, PLOT_HEIGHT_PX);
    picture_block(p, "points", &c->points);
    picture_block(p, "curves", &c->styles);
    picture_block(p, "marks", &c->marks);
    add_ticks(c);
    picture_axis(p, c->unit);
    picture_number(p, "size_text",
                   (double)picture_word(p, declared->size_is_working_set ? "working set"
                                                                         : "size of one buffer"));
    picture_number(p, "is_time", !figure_is_rate((figure){.unit = c->unit}));
    picture_number(p, "low", c->low);
    picture_number(p, "high", c->high);
    picture_number(p, "first_size", (double)c->first_size);
    picture_number(p, "last_size", (double)c->last_size);
    picture_number(p, "mark_count", (double)c->mark_count);
}

static bool has_several_data(selection benchmark) {
    for (size_t i = 1; i < benchmark.count; i++) {
        if (strcmp(benchmark.items[i]->row.data, benchmark.items[0]->row.data) != 0) {
            return true;
        }
    }
    return false;
}

static void name_work(text *out, selection work, bool with_data) {
    result row = work.items[0]->row;
    row.benchmark = "";
    text_clear(out);
    add_work(out, &row, strcmp(row.memory, "device") != 0, with_data);
}

// How many sizes the device with the most has.
static size_t most_dots(const curves *c, const lineup *devices, selection work) {
    size_t most = 0;
    for (const subject *s = devices->items; WITHIN(s, devices->items, devices->count); s++) {
        const size_t count = count_dots(c, selection_like(s->own, &work.items[0]->row, order_work));
        most = MAX(most, count);
    }
    return most;
}

static void add_panel_of_devices(curves c, const lineup *devices, selection work, const char *name,
                                 const answers *declared) {
    for (size_t i = 0; i < devices->count; i++) {
        const subject *const s = &devices->items[i];
        add_curve(&c, selection_like(s->own, &work.items[0]->row, order_work), s->title, i);
    }
    add_panel(&c, name, "", declared);
}

static void add_panel_of_works(curves *c, const subject *s, const answers *declared) {
    const cache_levels caches = headlines_of(s->found).caches;
    for (size_t i = 0; declared->size_is_working_set && i < caches.count; i++) {
        add_mark(c, caches.items[i].end_bytes);
    }
    add_panel(c, "", c->mark_count > 0 ? "Dotted: where the latency shows a cache to end." : "",
              declared);
}

// A lone device has a curve for each kind of work. Several have a panel for each, and a curve in
// it.
static void add_curves_in(gallery *g, selection benchmark, figure_unit unit) {
    const char *const name = benchmark.items[0]->row.benchmark;
    const answers *const declared = answers_of(name);
    const bool alone = g->devices.count == 1;
    curves c = {.unit = unit};
    size_t longest = 0;
    for (selection rest = benchmark; rest.count > 0;) {
        const size_t dots = most_dots(&c, &g->devices, selection_take(&rest, order_work));
        longest = MAX(longest, dots);
    }
    if (declared->races || longest < (declared->always_curves ? 1 : 2)) {
        return;
    }
    text words = {0};
    text title = {0};
    text_printf(&words, "%s sizes", name);
    text_printf(&title, "%s: %s by %s", name, UNIT_QUANTITIES[unit],
                declared->size_is_working_set ? "working set" : "size");
    c.p = gallery_open(g, words.bytes, unit, curves_gp, title.bytes);
    c.p->is_minor =
        longest < (declared->always_curves || declared->size_is_working_set ? 3 : FEW_SIZES);
    const bool with_data = has_several_data(benchmark);
    size_t drawn = 0;
    size_t left_out = 0;
    while (benchmark.count > 0) {
        const selection work = selection_take(&benchmark, order_work);
        const size_t dots = most_dots(&c, &g->devices, work);
        name_work(&words, work, with_data);
        // Lone markers among curves would only crowd the picture.
        if (dots < MIN(longest, 2) || drawn == (alone ? MOST_CURVES : MOST_PANELS)) {
            // The row that found the cache levels shows in their marks.
            left_out += measurement_has_figure(selection_best(work)) &&
                        !params_find_levels(work.items[0]->row.params, &(cache_levels){0});
        } else if (alone) {
            add_curve(&c, work, words.length > 0 ? words.bytes : name, drawn++);
        } else {
            add_panel_of_devices(c, &g->devices, work, text_string(&words), declared);
            drawn++;
        }
    }
    if (alone) {
        add_panel_of_works(&c, g->devices.items, declared);
    }
    text_add(&c.p->remark, "The best point at each size.");
    if (left_out > 0) {
        text_printf(&c.p->remark, " Kinds of work left out, for lack of sizes or room: %zu.",
                    left_out);
    }
    text_free(&words);
    text_free(&title);
}

void add_size_curves(gallery *g, selection all) {
    while (all.count > 0) {
        const selection benchmark = selection_take(&all, order_benchmarks);
        bool drawn[UNIT_COUNT] = {false};
        for (size_t i = 0; i < benchmark.count; i++) {
            const result *const row = &benchmark.items[i]->row;
            if (has_figure_of_work(row) && !drawn[figure_of(row).unit] && !names_its_problem(row)) {
                drawn[figure_of(row).unit] = true;
                add_curves_in(g, benchmark, figure_of(row).unit);
            }
        }
    }
}

// A kind of work has the same style in every device's panel.
static void add_runners(curves *c, selection benchmark) {
    text name = {0};
    const bool with_data = has_several_data(benchmark);
    while (benchmark.count > 0) {
        const selection work = selection_take(&benchmark, order_work);
        name_work(&name, work, with_data);
        size_t style = 0;
        while (style < c->p->key_count &&
               strcmp(text_string(&c->p->key[style].name), text_string(&name)) != 0) {
            style++;
        }
        if (style < MOST_CURVES) {
            add_curve(c, work, text_string(&name), style);
        }
    }
    text_free(&name);
}

void add_races(gallery *g, const subject *s, selection benchmark, const answers *declared) {
    const result *const first = &benchmark.items[0]->row;
    const char *const name = first->benchmark;
    curves c = {.unit = UNIT_NS, .of_runs = true};
    if (!declared->races || count_dots(&c, benchmark) == 0) {
        return;
    }
    text words = {0};
    text title = {0};
    text_printf(&words, "%s break-even", name);
    text_printf(&title, "%s: host against device", name);
    c.p = gallery_open(g, words.bytes, 0, curves_gp, title.bytes);
    add_runners(&c, benchmark);
    add_runners(&c, selection_like(s->host, first, order_benchmarks));
    text_clear(&words);
    for (const answer *race = declared->races; race->title; race++) {
        const break_even b =
            break_even_of(s->found, query_of(race->rows, name), query_of(race->against, name));
        if (b.from_bytes > 0) {
            text_printf(&words, "%s beats the host from %s. ", race->title,
                        readable_bytes(b.from_bytes).s);
            add_mark(&c, b.from_bytes);
        } else if (b.last_bytes > 0) {
            text_printf(&words, "%s does not break even. ", race->title);
        }
    }
    if (c.styles.length > 0) {
        add_panel(&c, s->heading, text_string(&words), declared);
    }
    text_free(&words);
    text_free(&title);
}
