#include "base/system.h"

#include <locale.h>
#include <signal.h>
#include <wchar.h>

static void do_nothing(int signal_number) {
    (void)signal_number;
}

void os_start_program(void) {
    // A thread's own locale survives a driver that calls setlocale.
    static locale_t fixed;
    fixed = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    uselocale(fixed);
    // A size limit is then an error to report, like a full disk. Programs that this one starts
    // would inherit SIG_IGN, but not a handler.
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = do_nothing}, NULL);
}

void os_end_program(void) {
}

size_t os_character_columns(uint32_t code) {
    const int columns = wcwidth((wchar_t)code);
    return columns < 0 ? 1 : (size_t)columns;
}
