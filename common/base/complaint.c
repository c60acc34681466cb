// Messages on standard error.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

__attribute__((format(printf, 1, 0))) static void complain_with(const char *format, va_list args) {
    text message = {0};
    text shown = {0};
    text_vprintf(&message, format, args);
    text_add_clean(&shown, text_string(&message));
    fprintf(stderr, "%s: %s\n", program_name(), text_string(&shown));
    text_free(&message);
    text_free(&shown);
}

void complain(const char *format, ...) {
    va_list args;
    va_start(args, format);
    complain_with(format, args);
    va_end(args);
}

_Noreturn void die(exit_status status, const char *format, ...) {
    va_list args;
    va_start(args, format);
    complain_with(format, args);
    va_end(args);
    fflush(NULL);
    _Exit((int)status);
}
