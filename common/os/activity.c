#include "os/activity.h"

#include <inttypes.h>

#include "os/os.h"

enum { TURNS_BETWEEN_LOOKS = 1 << 14 };

static bool enabled, showing;
static int64_t drawn_ns;

void activity_allow(bool allowed) {
    enabled = allowed && os_terminal_columns(stderr) > 0;
}

bool activity_is_due(void) {
    return enabled && (!showing || os_now_ns() - drawn_ns >= 100 * MILLISECOND);
}

void activity_show(const char *line) {
    fprintf(stderr, "\r%.*s\033[K", os_terminal_columns(stderr) - 1, line);
    showing = true;
    drawn_ns = os_now_ns();
}

void activity_hide(void) {
    if (showing) {
        fputs("\r\033[K", stderr);
    }
    showing = false;
}

bool activity_goes_on(const char *doing, int64_t turn, int64_t total) {
    if ((turn + 1) % TURNS_BETWEEN_LOOKS == 0 && activity_is_due()) {
        text line = {0};
        text_printf(&line, "%s: %" PRId64, doing, turn + 1);
        if (total > 0) {
            text_printf(&line, " of %" PRId64, total);
        }
        activity_show(line.bytes);
        text_free(&line);
    }
    return !os_caught_signal();
}
