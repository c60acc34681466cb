#include "reproduce/check.h"

#include <inttypes.h>
#include <string.h>

#include "base/units.h"
#include "os/os.h"

#define COMPILER_PATIENCE_NS (120 * SECOND)

// Adds the first line that has `part`, after a space.
static void add_line_with(text *out, const text *lines, const char *part) {
    const char *const all = text_string(lines);
    const char *at = strstr(all, part);
    while (at && at > all && at[-1] != '\n') {
        at--;
    }
    if (at) {
        text_printf(out, " %.*s.", (int)MIN(strcspn(at, "\r\n"), 300), at);
    }
}

static void run_program(text *story, const char *const *arguments, int64_t patience_ns) {
    text output = {0};
    text ignored = {0};
    const int status = os_filter(arguments, &(text){0}, &output, &ignored, patience_ns);
    const char *const said = text_string(&output);
    static const char FAILED[] = "\nFAILED: ";
    const char *verdict = strstr(said, FAILED);
    if (status == OS_NOT_STARTED || (status == 2 && !strstr(said, "Device: "))) {
        text_add(story, "The program was built, but could not be run.");
        add_line_with(story, &output, "No device");
    } else if (status == OS_TOO_SLOW) {
        text_printf(story, "The program did not end within %s.", readable_time(patience_ns).s);
    } else if (status == 0 && strstr(said, "\nPassed")) {
        text_add(story, "The program does NOT fail here, so it may not show the fault.");
    } else if (verdict) {
        verdict += strlen(FAILED);
        text_printf(story, "The program fails too: %.*s.", (int)strcspn(verdict, "\r\n"), verdict);
    } else if (status > 128) {
        text_printf(story, "The program fails too: it is killed by signal %d.", status - 128);
    } else {
        text_printf(story, "The program fails too: it ends early, with status %d.", status);
    }
    text_free(&output);
    text_free(&ignored);
}

void check_program(text *story, const char *folder, const text *program, const char *device_name,
                   int64_t patience_ns) {
    text path = {0};
    text messages = {0};
    text_printf(&path, "%s/check-%012" PRIx64 ".exe", folder, os_random() >> 16);
    const char *const build[] = {"cc", "-std=c11", "-O2", "-x",       "c",
                                 "-",  "-lOpenCL", "-o",  path.bytes, NULL};
    const int status = os_filter(build, program, &messages, &messages, COMPILER_PATIENCE_NS);
    if (status == OS_NOT_STARTED) {
        text_add(story, "The program was not tried, because there is no cc on PATH.");
    } else if (status != 0) {
        text_add(
            story,
            "The program was not tried, because cc could not build it. It needs OpenCL's headers.");
        add_line_with(story, &messages, "error");
    } else {
        run_program(story, (const char *const[]){path.bytes, device_name, folder, NULL},
                    patience_ns);
    }
    remove(path.bytes);
    text_free(&path);
    text_free(&messages);
}
