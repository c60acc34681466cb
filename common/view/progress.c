#include "view/progress.h"

#include <inttypes.h>

#include "base/units.h"
#include "os/activity.h"
#include "os/os.h"
#include "record/sampling.h"

progress progress_for(int64_t total) {
    return (progress){.total = total, .started_ns = os_now_ns()};
}

void progress_show(const progress *p, const char *activity) {
    if (!activity_is_due()) {
        return;
    }
    text line = {0};
    text_printf(&line, "[%" PRId64 "/%" PRId64 "] ", MIN(p->done + 1, p->total), p->total);
    const double worked = (double)p->timed + p->ahead;
    if (worked >= 2) {
        const double each_ns = (double)(os_now_ns() - p->started_ns) / worked;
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
    activity_show(line.bytes);
    text_free(&line);
}
