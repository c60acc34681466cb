#include "plot/kinds.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "dataset/point.h"

extern const char patterns_gp[];

enum { MOST_PATTERNS = 8 }; // OpenCL has no more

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

static void add_widths(picture *p, selection size, double kernel_rate) {
    text bars = {0};
    size_t count = 0;
    double highest = kernel_rate;
    for (; size.count > 0 && count < MOST_PATTERNS; count++) {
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

static void add_panel(gallery *g, const subject *s, selection size, const answer *bars) {
    const result *const best = &selection_best(size)->row;
    const result *const kernel = best_kernel(s->found, bars->against, best);
    text kind = {0};
    text title = {0};
    text note = {0};
    text_printf(&kind, "%s %s patterns", best->benchmark,
                strcmp(best->memory, "device") != 0 ? best->memory : "");
    text_printf(&title, "%s by pattern width, in %s memory", bars->title, best->memory);
    text_printf(&note, "At %s. ", readable_bytes(MAX(best->bytes, 0)).s);
    if (kernel) {
        text_add(&note, "Dashed: the best kernel, ");
        add_figure(&note, kernel);
        text_add(&note, ".");
    } else {
        text_printf(&note, "There is no %s row of this size.", bars->against.benchmark);
    }
    picture *const p = gallery_open(g, kind.bytes, 0, patterns_gp, title.bytes);
    p->is_minor = (p->panel_count == 0 || p->is_minor) && count_patterns(size) == 1;
    picture_panel(p, s->heading, note.bytes, PLOT_HEIGHT_PX - 40);
    add_widths(p, size, kernel ? figure_of(kernel).value : 0);
    picture_axis(p, figure_of(kernel ? kernel : best).unit);
    text_free(&kind);
    text_free(&title);
    text_free(&note);
}

void add_pattern_bars(gallery *g, const subject *s, selection benchmark, const answers *declared) {
    while (declared->pattern_bars && benchmark.count > 0) {
        selection work = selection_take(&benchmark, order_work);
        selection fullest = selection_take(&work, order_sizes);
        while (work.count > 0) {
            const selection size = selection_take(&work, order_sizes);
            fullest = count_patterns(size) >= count_patterns(fullest) ? size : fullest;
        }
        add_panel(g, s, fullest, declared->pattern_bars);
    }
}
