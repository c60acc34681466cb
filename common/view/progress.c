#include "view/progress.h"

#include <inttypes.h>

#include "base/units.h"
#include "os/os.h"
#include "record/sampling.h"

progress progress_for(int64_t total, bool quiet) {
    return (progress){.enabled = !quiet && os_terminal_columns(stderr) > 0,
                      .total = total,
                      .started_ns = os_now_ns()};
}

void progress_show(progress *p, const char *activity) {
    const int64_t now = p->enabled ? os_now_ns() : 0;
    if (!p->enabled || (p->showing && now - p->drawn_ns < 100 * MILLISECOND)) {
        return;
    }
    text line = {0};
    text_printf(&line, "[%" PRId64 "/%" PRId64 "] ", MIN(p->done + 1, p->total), p->total);
    const double worked = (double)p->timed + p->ahead;
    if (worked >= 2) {
        const double each_ns = (double)(now - p->started_ns) / worked;
        const double left = (double)(p->total - p->done) - p->ahead;
        const int64_t seconds = (int64_t)(each_ns * left / 1e9) + 1;
        if (seconds < 120) {
            text_printf(&line, "%" PRId64 " s left, ", seconds);
        } else {
            text_printf(&line, "%s left, ", readable_time(saturating_product(seconds, SECOND)).s);
        }
    }
    if (*p->best) {
        text_printf(&line, "best %s, ", p->best);
    }
    if (p->round > 0) {
        text_printf(&line, "round %" PRId64 " of %d, ", p->round, ROUNDS);
    }
    text_printf(&line, "%s: %s", p->benchmark, activity);
    fprintf(stderr, "\r%.*s\033[K", os_terminal_columns(stderr) - 1, text_string(&line));
    text_free(&line);
    p->showing = true;
    p->drawn_ns = now;
}

void progress_hide(progress *p) {
    if (p->showing) {
        fputs("\r\033[K", stderr);
    }
    p->showing = false;
}
