// clsweep-record: an application's kernels as times, rows and cases.
#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"
#include "formats/output.h"
#include "recorder/account.h"

#define DEFAULT_MOST_BYTES (2 * GIB)

static const char *const EXAMPLES[] = {
    "clsweep-record -- ffmpeg -i in.mp4 ...",
    "Show which kernels take the time.",
    "clsweep-record --dir rec -o app.csv -- darktable-cli in.raw out.jpg",
    "Keep each distinct launch as a case, for `clsweep kernel rec` and `clsweep check rec`.",
    NULL,
};

static bool option_size(const option *self, const char *value, text *problem) {
    text_add(problem, "a size such as 500M or 8G");
    return number_parse(value, self->target) && *(int64_t *)self->target > 0;
}

// Returns where the application's command starts.
static int parse(settings *s, journal *j, int argc, char **argv) {
    const option options[] = {
        {"dir", 0, "FOLDER",
         "Write a case for each distinct launch into this new folder. It holds the application's "
         "data and code, and only you can read it.",
         option_string, &j->archive.folder},
        {"output", 'o', "FILE", "Add a row for each distinct launch to this CSV file.",
         option_string, &s->output},
        {"kernel", 0, "LIST", "Only these kernels.", option_words, &j->kernels},
        {"skip", 0, "N", "Let each distinct launch run N times before it is kept. Default: 0.",
         option_count, &j->skipped_launches, .most = INT32_MAX},
        {"max-size", 0, "SIZE", "The most that the folder may hold. Default: 2G.", option_size,
         &j->archive.most_bytes},
        {"label", 0, "TEXT", "Tag the rows, for `clsweep compare`.", option_string, &s->label},
        OVERWRITE_OPTION,
        {"quiet", 'q', NULL, "No table of kernels.", option_flag, &s->quiet},
        {0},
    };
    const command_line command = {
        .name = "clsweep-record",
        .operands = "-- COMMAND [ARGUMENT...]",
        .summary = CLSWEEP_SUMMARY,
        .examples = EXAMPLES,
        .description =
            "Runs the command, which keeps its standard streams, and returns its exit status. "
            "Launches are distinct if they differ in kernel, build, work sizes, sizes of memory or "
            "device. It works only on Linux.",
        .groups = (const option_group[]){{"Options", options}, {0}},
    };
    int dashes = 1;
    while (dashes < argc && strcmp(argv[dashes], "--") != 0) {
        dashes++;
    }
    // Without the dashes, the application's options would be taken for these.
    if (command_line_parse(&command, dashes, argv).count > 0 || dashes + 1 >= argc) {
        die(EXIT_BAD_INPUT, "put the application's command last, after `--`: clsweep record --dir "
                            "rec -- COMMAND");
    }
    if (j->archive.folder && !*j->archive.folder) {
        die(EXIT_BAD_INPUT, "--dir takes the name of a folder");
    }
    return dashes + 1;
}

int main(int argc, char **argv) {
    program_start("clsweep-record");
    static settings s;
    s = settings_defaults(argv);
    if (worker_process_begin(&s.request)) {
        worker_process_serve(NULL);
    }
    static journal j = {.archive = {.most_bytes = DEFAULT_MOST_BYTES}};
    char *const *const command = argv + parse(&s, &j, argc, argv);
    static text library;
    application_find_library(&library);
    if (j.archive.folder) {
        archive_open(&j.archive);
    }
    run_facts facts;
    output_files files = {0};
    device_list devices = {0};
    run_facts_open(&facts, &s);
    if (s.output) {
        string_list_add(&s.devices, ""); // all of them, whatever $CLSWEEP_DEVICE says
        devices = settings_devices(&s, NULL);
        files_open(&files, &s, facts.host);
    }
    const ending end = application_run(command, library.bytes, &j);
    journal_close(&j);
    account_write_rows(&j, &devices, &facts, s.label, &files);
    files_close(&files);
    account_print(&j, end, s.quiet);
    free(devices.items);
    run_facts_close(&facts);
    return application_pass_on(end);
}
