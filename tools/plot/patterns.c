#include "plot/kinds.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "dataset/point.h"

extern const char patterns_gp[];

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

// A GPU may compress constant data, so a kernel that stores the same kind of data comes first.
static const result *best_kernel(const findings *found, query kernels, const result *bar) {
    kernels.bytes = bar->bytes;
    const result *const any = findings_best(found, &kernels);
    kernels.data = bar->data;
    const result *const alike = findings_best(found, &kernels);
    return alike ? alike : any;
}

static void add_bars(picture *p, selection size, double kernel_rate) {
    text bars = {0};
    size_t count = 0;
    double highest = kernel_rate;
    for (; size.count > 0; count++) {
        const result *const row = &selection_best(selection_take(&size, order_patterns))->row;
        const double rate = fmax(figure_of(row).value, 0);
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

static void add_picture(gallery *g, const subject *s, selection size, const answer *bars) {
    const result *const best = &selection_best(size)->row;
    const result *const kernel = best_kernel(s->found, bars->against, best);
    text title = {0};
    text remark = {0};
    text_printf(&title, "%s by pattern width, %s of %s memory", bars->title,
                readable_bytes(MAX(best->bytes, 0)).s, best->memory);
    if (kernel) {
        text_printf(&remark, "The best kernel is %s %s at", kernel->benchmark, kernel->variant);
        add_shape(&remark, kernel);
    } else {
        text_printf(&remark, "There is no %s row of this size to set it against.",
                    bars->against.benchmark);
    }
    picture p = picture_start(patterns_gp, title.bytes, s->title, remark.bytes);
    p.height = 480;
    add_bars(&p, size, kernel ? figure_of(kernel).value : 0);
    picture_axis(&p, "axis_text", figure_of(kernel ? kernel : best).unit, "");
    text_clear(&remark);
    if (kernel) {
        text_add(&remark, "best kernel: ");
        add_figure(&remark, kernel);
    }
    picture_number(&p, "kernel_text", (double)picture_word(&p, remark.bytes));
    text_clear(&title);
    text_printf(&title, "%s %s patterns", best->benchmark,
                strcmp(best->memory, "device") != 0 ? best->memory : "");
    gallery_add(g, &p, s->name, title.bytes);
    text_free(&title);
    text_free(&remark);
}

void add_pattern_bars(gallery *g, const subject *s, selection benchmark, const answer *bars) {
    while (benchmark.count > 0) {
        selection work = selection_take(&benchmark, order_work);
        selection fullest = selection_take(&work, order_sizes);
        while (work.count > 0) {
            const selection size = selection_take(&work, order_sizes);
            fullest = count_patterns(size) >= count_patterns(fullest) ? size : fullest;
        }
        add_picture(g, s, fullest, bars);
    }
}
