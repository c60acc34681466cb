#include "recorder/application.h"

static _Noreturn void refuse(void) {
    die(EXIT_UNAVAILABLE, "applications can be recorded only on Linux. A recording that was made "
                          "there runs here, with `clsweep kernel` and `clsweep check`.");
}

void application_find_library(text *path) {
    (void)path;
    refuse();
}

ending application_run(char *const *command, const char *library, journal *j) {
    (void)command, (void)library, (void)j;
    refuse();
}

int application_pass_on(ending end) {
    return end.status;
}
