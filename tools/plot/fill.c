// The driver's fill by pattern width, against the best store kernel at the same size.
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "dataset/point.h"
#include "plot/gallery.h"

extern const char fill_gp[];

static int order_patterns(const result *a, const result *b) {
    return ORDER(a->pattern_bytes, b->pattern_bytes);
}

static size_t count_patterns(selection size) {
    size_t count = 0;
    for (; size.count > 0; count++) {
        selection_take(&size, order_patterns);
    }
    return count;
}

// A GPU may compress constant data, so a kernel that stores the fill's kind of data comes first.
static const measurement *best_kernel(selection memset, const result *fill) {
    const measurement *best[2] = {NULL, NULL};
    for (size_t i = 0; i < memset.count; i++) {
        const measurement *const m = memset.items[i];
        const measurement **const holder = &best[strcmp(m->row.data, fill->data) != 0];
        if (m->row.bytes == fill->bytes && measurement_has_figure(m) && m->row.gb_per_s > 0 &&
            (!*holder || measurement_beats(m, *holder))) {
            *holder = m;
        }
    }
    return best[0] ? best[0] : best[1];
}

static void add_bars(picture *p, selection size, double kernel_rate) {
    text bars = {0};
    size_t count = 0;
    double highest = kernel_rate;
    for (; size.count > 0; count++) {
        const result *const row = &selection_best(selection_take(&size, order_patterns))->row;
        const double rate = row->status == STATUS_OK && row->gb_per_s > 0 ? row->gb_per_s : 0;
        highest = fmax(highest, rate);
        text_printf(&bars, "%zu %g %zu %" PRId64 "\n", count, rate,
                    picture_word(p, rate > 0 ? readable_rate(rate).s : STATUS_NAMES[row->status]),
                    MAX(row->pattern_bytes, 0));
    }
    picture_block(p, "bars", &bars);
    picture_number(p, "bars", (double)count);
    picture_number(p, "highest", highest > 0 ? highest : 1);
    picture_number(p, "kernel", kernel_rate);
}

static void add_fill_picture(gallery *g, const subject *s, selection size) {
    const result *const fill = &size.items[0]->row;
    const measurement *const kernel = best_kernel(selection_of_benchmark(s->own, "memset"), fill);
    text title = {0};
    text remark = {0};
    text_printf(&title, "clEnqueueFillBuffer by pattern width, %s of %s memory",
                readable_bytes(MAX(fill->bytes, 0)).s, fill->memory);
    if (kernel) {
        text_printf(&remark, "The best kernel is memset %s at", kernel->row.variant);
        add_shape(&remark, &kernel->row);
    } else {
        text_add(&remark, "There is no memset row of this size to set it against.");
    }
    picture p = picture_start(fill_gp, title.bytes, s->title, remark.bytes);
    p.height = 480;
    add_bars(&p, size, kernel ? kernel->row.gb_per_s : 0);
    text_clear(&remark);
    if (kernel) {
        text_add(&remark, "best kernel: ");
        add_figure(&remark, &kernel->row);
    }
    picture_number(&p, "kernel_text", (double)picture_word(&p, remark.bytes));
    text_clear(&title);
    text_printf(&title, "fill %s patterns",
                strcmp(fill->memory, "device") != 0 ? fill->memory : "");
    gallery_add(g, &p, s->name, title.bytes);
    text_free(&title);
    text_free(&remark);
}

void add_fill_bars(gallery *g, const subject *s) {
    for (selection fill = selection_of_benchmark(s->own, "fill"); fill.count > 0;) {
        selection work = selection_take(&fill, order_work);
        selection fullest = selection_take(&work, order_sizes);
        while (work.count > 0) {
            const selection size = selection_take(&work, order_sizes);
            fullest = count_patterns(size) >= count_patterns(fullest) ? size : fullest;
        }
        add_fill_picture(g, s, fullest);
    }
}
