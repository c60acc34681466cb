// clsweep reproduce: a small C program for each distinct failure.
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "dataset/point.h"
#include "formats/output.h"
#include "os/os.h"
#include "reproduce/check.h"
#include "reproduce/reproducer.h"

enum { MOST_FAULTS = 200, MOST_NAME_PART = 40, TEXT_COLUMNS = 100 };

static const char *const EXAMPLES[] = {
    "clsweep reproduce bug.csv --dir repro",
    "Shrink each failure on the device, write its program, and try that.",
    "clsweep reproduce theirs.csv --dir repro --no-shrink",
    "Write the programs for a device that is not here.",
    NULL,
};

typedef struct {
    string_list cases, paths; // in pairs
} written_files;

// Only letters and digits come from the row, so the name cannot lead out of the folder.
static void add_file_name(text *out, const result *row, const string_list *taken) {
    const char *const parts[] = {row->benchmark,
                                 strcmp(row->variant, row->benchmark) == 0 ? "" : row->variant};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        for (size_t at = 0; parts[i][at] && at < MOST_NAME_PART; at++) {
            text_add_bytes(out, isalnum((unsigned char)parts[i][at]) ? parts[i] + at : "-", 1);
        }
        text_add(out, *parts[i] ? "-" : "");
    }
    text_add(out, STATUS_NAMES[row->status]);
    text stem = *out;
    *out = (text){0};
    text_printf(out, "%s.c", stem.bytes);
    for (int number = 2; string_list_find(taken, out->bytes) < taken->count; number++) {
        text_clear(out);
        text_printf(out, "%s-%d.c", stem.bytes, number);
    }
    text_free(&stem);
}

static void print_wrapped(const char *words) {
    text line = {0};
    text_add_line(&line, words);
    for (const char *at = text_string(&line); *at; at += strspn(at, " ")) {
        const size_t length = words_that_fit(at, TEXT_COLUMNS);
        printf("  %.*s\n", (int)length, at);
        at += length;
    }
    text_free(&line);
}

static void write_file(reproducer *r, const fault *f, const reproduce_settings *settings,
                       dataset *data, written_files *done) {
    text key = {0};
    text_printf(&key, "%s\n%s\n%d %s", r->row.device, r->row.driver, r->row.status, r->row.command);
    const size_t earlier = string_list_find(&done->cases, key.bytes);
    if (earlier < done->cases.count) {
        printf("%s: also %zu other point%s, which shrank to the same\n", done->paths.items[earlier],
               f->points, plural(f->points));
        text_free(&key);
        return;
    }
    text path = {0};
    text file = {0};
    text_printf(&path, "%s/", settings->folder);
    add_file_name(&path, &r->row, &done->paths);
    string_list_add(&done->cases, key.bytes);
    string_list_add(&done->paths, path.bytes);
    // The file is safe before its program runs, in case that takes the machine down.
    const char *const host = f->smallest->failure->host;
    reproducer_add_file(&file, r, host, &data->store.memory);
    output_write(path.bytes, &file);
    if (r->can_be_run) {
        text_add(&r->story, " ");
        check_program(&r->story, settings->folder, &file, r->device.name, settings->timeout_ns);
        text_clear(&file);
        reproducer_add_file(&file, r, host, &data->store.memory);
        output_write(path.bytes, &file);
    }
    text_clear(&key);
    text_add_line(&key, r->row.command);
    printf("%s: %zu failed point%s\n  %s\n", path.bytes, f->points, plural(f->points), key.bytes);
    print_wrapped(r->story.bytes);
    fflush(stdout);
    text_free(&key);
    text_free(&path);
    text_free(&file);
}

static exit_status reproduce(dataset *data, const reproduce_settings *settings) {
    size_t count = 0;
    fault *const faults = find_faults(data, &count);
    if (count == 0) {
        die(EXIT_NOTHING_TO_SHOW,
            "no row failed. For a point that is ok, add --emit-c to its command.");
    }
    if (count > MOST_FAULTS) {
        die(EXIT_BAD_INPUT,
            "there are %zu distinct failures, and the limit is %d. Choose with --where.", count,
            MOST_FAULTS);
    }
    if (!os_make_folders(settings->folder)) {
        die(EXIT_UNAVAILABLE, "cannot make the folder %s: %s", settings->folder, strerror(errno));
    }
    exit_status status = EXIT_OK;
    written_files done = {0};
    for (size_t i = 0; i < count; i++) {
        const result *const row = faults[i].smallest->failure;
        reproducer r;
        text problem = {0};
        if (!settings->no_shrink && os_terminal_columns(stderr) > 0) {
            complain("trying failure %zu of %zu", i + 1, count);
        }
        if (reproducer_make(&r, &faults[i], settings, &data->store.memory, &problem)) {
            write_file(&r, &faults[i], settings, data, &done);
        } else {
            complain("no program for the %s row of %.40s %.40s: %s", STATUS_NAMES[row->status],
                     row->benchmark, row->variant, problem.bytes);
            status = EXIT_BAD_INPUT;
        }
        reproducer_free(&r);
        text_free(&problem);
    }
    string_list_free(&done.cases);
    string_list_free(&done.paths);
    free(faults);
    return status;
}

exit_status reproduce_main(int argc, char **argv) {
    input in = {0};
    reproduce_settings settings = {.max_time_ns = 20 * SECOND, .timeout_ns = 60 * SECOND};
    const option options[] = {
        {"dir", 0, "FOLDER", "Write the programs here. It is made if need be.", option_string,
         &settings.folder},
        {"no-shrink", 0, NULL,
         "Run nothing, and write each failure as its row has it. Needs no device.", option_flag,
         &settings.no_shrink},
        {"device", 'd', "WHICH",
         "Try the failures on this device. Default: the one with the row's name.", option_string,
         &settings.device, .choices = "gpu cpu"},
        {"max-time", 0, "SECONDS",
         "Start no more tries of one failure after this long. Default: 20.", option_seconds,
         &settings.max_time_ns, .least = 1},
        {"timeout", 0, "SECONDS",
         "Give up on a try that makes no progress, and on a program that has not ended. Default: "
         "60.",
         option_seconds, &settings.timeout_ns, .least = 1},
        {"provoke-timeouts", 0, NULL, "Also try the rows that timed out. This can hang a GPU.",
         option_flag, &settings.provoke_timeouts},
        OVERWRITE_OPTION,
        WHERE_OPTION(&in),
        {0},
    };
    const command_line command = {
        .name = "clsweep reproduce",
        .operands = "FILE... --dir FOLDER",
        .summary = REPRODUCE_SUMMARY,
        .examples = EXAMPLES,
        .description =
            "Each distinct failure gets one C file that needs only OpenCL. If its device is here, "
            "the point is first shrunk while the failure stays, and the file is then built with cc "
            "and run. "
            "Only clsweep's own benchmarks are run, and a user's kernel only if its files are "
            "those of the row.\n\n"
            "Exit status: 0 every failure has its file; 2 bad arguments, or a row was refused; 3 "
            "the "
            "files cannot be written; 4 no row failed.",
        .groups = (const option_group[]){{"Options", options}, {0}},
    };
    input_parse(&in, &command, argc, argv);
    if (!settings.folder || !*settings.folder) {
        die(EXIT_BAD_INPUT, "say where the programs go, with --dir FOLDER");
    }
    if (settings.no_shrink && (settings.device || settings.provoke_timeouts)) {
        die(EXIT_BAD_INPUT,
            "--no-shrink runs nothing, so it cannot go with -d or --provoke-timeouts");
    }
    dataset data = {0};
    dataset_load(&data, &in, &(pooling){.per_setup = true, .needed = "command detail device"});
    const exit_status status = reproduce(&data, &settings);
    dataset_free(&data);
    input_free(&in);
    return status;
}
