#include <inttypes.h>

#include "base/units.h"
#include "summary/answers.h"

static void answer_fill(const answer *self, const findings *found, text *out) {
    const result *const best = findings_best(found, &self->rows);
    if (!best) {
        return;
    }
    text_add(out, "Fill: ");
    figure_add(out, figure_of(best));
    text_printf(out, " at %s with a %" PRId64 "-byte pattern", readable_bytes(best->bytes).s,
                best->pattern_bytes);
    const result *worst = best;
    query alike = {best->benchmark, .memory = best->memory, .bytes = best->bytes};
    for (alike.pattern_bytes = 1; alike.pattern_bytes <= 128; alike.pattern_bytes *= 2) {
        const result *const other = findings_best(found, &alike);
        worst = other && order_figures(worst, other) < 0 ? other : worst;
    }
    if (worst != best) {
        text_printf(out, "; only %s with a %" PRId64 "-byte one",
                    readable_rate(figure_of(worst).value).s, worst->pattern_bytes);
    }
    query kernels = self->against;
    kernels.bytes = best->bytes;
    const result *const stores = findings_best(found, &kernels);
    if (stores) {
        text_printf(out, "\n  That is %.2f of the best kernel's ",
                    figure_ratio(figure_of(best), figure_of(stores)));
        figure_add(out, figure_of(stores));
        text_add(out, ".\n");
    } else {
        text_add(out, "\n  `clsweep run fill memset` sets this against a kernel.\n");
    }
}

static const answer CLOSING[] = {{answer_fill, "clEnqueueFillBuffer", .against = {"memset"}}, {0}};

const answers fill_answers = {CLOSING, .pattern_bars = CLOSING};
