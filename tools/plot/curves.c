// Curves over size: the bandwidth of each benchmark, and host against device.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/units.h"
#include "dataset/point.h"
#include "plot/gallery.h"

extern const char curves_gp[];

enum { MOST_CURVES = 24, MOST_TICKS = 10 };

// Starts as {0}, with `is_time` set as needed.
typedef struct {
    bool is_time;
    text points;
    string_list names;
    size_t colours[MOST_CURVES], dashes[MOST_CURVES];
    numbering variants;
    size_t left_out, without_rate, longest;
    int64_t first_size, last_size;
    double low, high;
} curves;

static void curves_free(curves *c) {
    text_free(&c->points);
    string_list_free(&c->names);
    numbering_free(&c->variants);
}

// Adds the best figure at each size, and returns how many there are.
static size_t add_points(curves *c, selection work) {
    size_t count = 0;
    bool without_rate = false;
    while (work.count > 0) {
        const measurement *const m = selection_best(selection_take(&work, order_sizes));
        const double value = c->is_time ? (double)m->row.median_ns : m->row.gb_per_s;
        without_rate |= measurement_has_figure(m) && !(value > 0);
        if (measurement_has_figure(m) && value > 0 && m->row.bytes > 0) {
            text_printf(&c->points, "%" PRId64 " %g\n", m->row.bytes, value);
            c->first_size = c->first_size > 0 ? MIN(c->first_size, m->row.bytes) : m->row.bytes;
            c->last_size = MAX(c->last_size, m->row.bytes);
            c->low = c->low > 0 ? fmin(c->low, value) : value;
            c->high = fmax(c->high, value);
            count++;
        }
    }
    c->without_rate += without_rate && count == 0;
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
        c->left_out += !drawn;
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
        text_printf(&ticks, "%" PRId64 " %zu\n", size, picture_word(p, readable_bytes(size).s));
    }
    const int64_t ends[] = {c->first_size, c->last_size};
    for (size_t i = 0; last <= first && i < COUNT_OF(ends); i++) {
        text_printf(&ticks, "%" PRId64 " %zu\n", ends[i],
                    picture_word(p, readable_bytes(ends[i]).s));
    }
    picture_block(p, "ticks", &ticks);
}

static picture curves_picture(curves *c, const char *title, const subject *s, const char *remark) {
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
    picture_number(&p, "is_time", c->is_time);
    picture_number(&p, "is_wide", c->high > 100 * c->low);
    picture_number(&p, "key_width", (double)key_width);
    picture_number(&p, "first_size", (double)c->first_size);
    picture_number(&p, "last_size", (double)c->last_size);
    picture_number(&p, "mark_count", 0);
    return p;
}

static void add_benchmark_curves(gallery *g, const subject *s, selection benchmark) {
    const char *const name = benchmark.items[0]->row.benchmark;
    curves c = {0};
    add_curves(&c, benchmark);
    if (c.longest > 1 || (c.longest == 1 && strcmp(name, "transfer") == 0)) {
        text title = {0};
        text remark = {0};
        text_printf(&title, "%s: bandwidth by size", name);
        text_add(&remark, "The best point at each size.");
        if (c.left_out + c.without_rate > 0) {
            text_printf(&remark, " Not drawn, for lack of sizes, bandwidth or room: %zu more.",
                        c.left_out + c.without_rate);
        }
        picture p = curves_picture(&c, title.bytes, s, remark.bytes);
        text_clear(&title);
        text_printf(&title, "%s sizes", name);
        gallery_add(g, &p, s->name, title.bytes);
        text_free(&title);
        text_free(&remark);
    }
    curves_free(&c);
}

void add_size_curves(gallery *g, const subject *s) {
    for (selection rest = s->own; rest.count > 0;) {
        const selection benchmark = selection_take(&rest, order_benchmarks);
        if (strcmp(benchmark.items[0]->row.benchmark, "square") != 0) {
            add_benchmark_curves(g, s, benchmark);
        }
    }
}

// Of one variant, or of any if `variant` is NULL. INT64_MAX when there is none.
static int64_t shortest_time(selection s, const char *variant, int64_t bytes) {
    int64_t shortest = INT64_MAX;
    for (size_t i = 0; i < s.count; i++) {
        const result *const row = &s.items[i]->row;
        if (row->bytes == bytes && row->status == STATUS_OK && row->median_ns >= 0 &&
            (!variant || strcmp(row->variant, variant) == 0)) {
            shortest = MIN(shortest, row->median_ns);
        }
    }
    return shortest;
}

// The smallest size from which the variant beats the fastest host code at every size that both
// have: 0 if there is none, and ABSENT if they share no size.
static int64_t break_even(selection device, const char *variant, selection host) {
    int64_t last_loss = 0;
    int64_t size = ABSENT;
    for (int pass = 0; pass < 2; pass++) {
        for (selection rest = host; rest.count > 0;) {
            const int64_t bytes = selection_take(&rest, order_sizes).items[0]->row.bytes;
            const int64_t on_host = shortest_time(host, NULL, bytes);
            const int64_t on_device = shortest_time(device, variant, bytes);
            if (on_host == INT64_MAX || on_device == INT64_MAX) {
                continue;
            }
            size = MAX(size, 0);
            if (on_device >= on_host) {
                last_loss = MAX(last_loss, bytes);
            } else if (pass == 1 && bytes > last_loss && (size == 0 || bytes < size)) {
                size = bytes;
            }
        }
    }
    return size;
}

void add_break_even(gallery *g, const subject *s) {
    static const char *const VARIANTS[] = {"device", "round-trip"};
    static const char *const MEANINGS[] = {"The kernel alone", "With transfers it"};
    const selection device = selection_of_benchmark(s->own, "square");
    const selection host = selection_of_benchmark(s->host, "square");
    curves c = {.is_time = true};
    add_curves(&c, device);
    if (c.names.count == 0) {
        curves_free(&c);
        return;
    }
    add_curves(&c, host);
    int64_t sizes[COUNT_OF(VARIANTS)];
    text words = {0};
    for (size_t i = 0; i < COUNT_OF(VARIANTS); i++) {
        sizes[i] = break_even(device, VARIANTS[i], host);
        if (sizes[i] > 0) {
            text_printf(&words, "%s beats the host from %s. ", MEANINGS[i],
                        readable_bytes(sizes[i]).s);
        } else if (sizes[i] == 0) {
            text_printf(&words, "%s does not break even. ", MEANINGS[i]);
        }
    }
    picture p = curves_picture(&c, "square: host against device", s, text_string(&words));
    text marks = {0};
    double mark_count = 0;
    for (size_t i = 0; i < COUNT_OF(VARIANTS); i++) {
        if (sizes[i] > 0) {
            text_clear(&words);
            text_printf(&words, "%s: break-even at %s", VARIANTS[i], readable_bytes(sizes[i]).s);
            text_printf(&marks, "%" PRId64 " %zu\n", sizes[i], picture_word(&p, words.bytes));
            mark_count++;
        }
    }
    picture_block(&p, "marks", &marks);
    picture_number(&p, "mark_count", mark_count);
    gallery_add(g, &p, s->name, "square break-even");
    text_free(&words);
    curves_free(&c);
}
