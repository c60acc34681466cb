#include "reproduce/recorded.h"

#include <jansson.h>
#include <string.h>

#include "formats/output.h"
#include "reproduce/invocation.h"

#define ENDING ".json"

bool names_a_case(const char *path) {
    const size_t length = strlen(path);
    return length > strlen(ENDING) && choice_index(ENDING, path + length - strlen(ENDING)) == 0;
}

bool is_of_recording(const result *row, text *path) {
    invocation point = {0};
    text ignored = {0};
    const bool runs_case = strcmp(row->benchmark, "kernel") == 0 &&
                           invocation_parse(&point, row, &ignored) && point.values.count > 0 &&
                           names_a_case(point.values.items[0]);
    json_t *const root = runs_case ? json_load_file(point.values.items[0], 0, NULL) : NULL;
    const bool is_recorded = json_object_get(root, "recorded") != NULL;
    if (is_recorded && point.values.count == 1) {
        text_add(path, point.values.items[0]);
    }
    json_decref(root);
    invocation_free(&point);
    text_free(&ignored);
    return is_recorded;
}

// The options end with NULL. One that is "" is left out.
static int run_sibling(const char *name, const char *const *options, const char *path, text *output,
                       text *errors) {
    enum { MOST_WORDS = 16 };
    text program = {0};
    add_sibling(&program, name);
    const char *words[MOST_WORDS] = {program.bytes};
    size_t count = 1;
    for (; *options; options++) {
        words[count] = *options;
        count += **options != '\0';
    }
    words[count++] = "--";
    words[count] = path;
    const int status = os_filter(words, &(text){0}, output, errors, INT64_MAX);
    text_free(&program);
    return status;
}

// Gives "--NAME=VALUE", or "" with no value.
static const char *spell_option(text *storage, const char *name, const char *value) {
    if (value) {
        text_printf(storage, "--%s=%s", name, value);
    }
    return text_string(storage);
}

exit_status reduce_recording(const char *path, const char *device,
                             const reproduce_settings *settings, text *rows, text *story) {
    enum { REDUCED, TARGET, DEVICE, TRUST, TIME, TIMEOUT, SAID, ERRORS, INDEX, OUTPUT, TEXTS };
    text t[TEXTS] = {{0}};
    const char *const name = path + os_folder_length(path);
    text_printf(rows, "%s/%.*s", settings->folder, (int)(strlen(name) - strlen(ENDING)), name);
    text_printf(&t[REDUCED], "%s/case" ENDING, rows->bytes);
    text_add(rows, ".csv");
    text_printf(&t[TIME], "--max-time=%.3f", (double)settings->max_time_ns / SECOND);
    text_printf(&t[TIMEOUT], "--timeout=%.3f", (double)settings->timeout_ns / SECOND);
    int status = run_sibling(
        "check",
        (const char *const[]){spell_option(&t[TARGET], "reduce-to", t[REDUCED].bytes),
                              spell_option(&t[DEVICE], "device", device),
                              spell_option(&t[TRUST], "trust", settings->trusted), t[TIME].bytes,
                              t[TIMEOUT].bytes,
                              settings->provoke_timeouts ? "--provoke-timeouts" : "", NULL},
        path, &t[SAID], &t[ERRORS]);
    char *rest = t[SAID].bytes;
    const char *const index = cut_field(&rest, "\n");
    if (status == EXIT_OK && rest) {
        text_clear(&t[ERRORS]);
        status = run_sibling("kernel",
                             (const char *const[]){spell_option(&t[INDEX], "device", index),
                                                   t[TIMEOUT].bytes, "--samples=1", "--format=csv",
                                                   "--quiet", NULL},
                             t[REDUCED].bytes, &t[OUTPUT], &t[ERRORS]);
        status = status == EXIT_FAILED_ROW ? EXIT_OK
                 : status == EXIT_OK       ? EXIT_NOTHING_TO_SHOW
                                           : status;
    }
    if (status == EXIT_OK) {
        text_add_line(story, rest);
        remove(rows->bytes); // of an earlier try at the same launch
        output_write(rows->bytes, &t[OUTPUT]);
    } else {
        const char *const cause = strstr(text_string(&t[ERRORS]), ": "); // after the program's name
        text_add_line(story, cause ? cause + 2 : "It failed once, and then no more.");
    }
    for (size_t i = 0; i < TEXTS; i++) {
        text_free(&t[i]);
    }
    return status >= EXIT_OK && status <= EXIT_NOTHING_TO_SHOW ? (exit_status)status
                                                               : EXIT_UNAVAILABLE;
}
