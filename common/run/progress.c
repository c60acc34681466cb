#include "run/progress.h"

#include <inttypes.h>

#include "base/os.h"
#include "base/units.h"

progress progress_for(int64_t total, bool quiet) {
    return (progress){.enabled = !quiet && os_terminal_columns(stderr) > 0,
                      .total = total,
                      .started_ns = os_now_ns()};
}

void progress_show(progress *p, const char *benchmark, const char *activity) {
    const int64_t now = p->enabled ? os_now_ns() : 0;
    if (!p->enabled || (p->showing && now - p->drawn_ns < 100 * MILLISECOND)) {
        return;
    }
    text line = {0};
    text_printf(&line, "[%" PRId64 "/%" PRId64 "] ", MIN(p->done + 1, p->total), p->total);
    if (p->timed >= 2) {
        const double each_ns = (double)(now - p->started_ns) / (double)p->timed;
        const int64_t seconds = (int64_t)(each_ns * (double)(p->total - p->done) / 1e9) + 1;
        if (seconds < 120) {
            text_printf(&line, "%" PRId64 " s left, ", seconds);
        } else {
            text_printf(&line, "%s left, ", readable_time(saturating_product(seconds, SECOND)).s);
        }
    }
    text_printf(&line, "%s: %s", benchmark, activity);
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
