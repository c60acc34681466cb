// clsweep reproduce: a small C program for each distinct failure.
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "dataset/point.h"
#include "formats/output.h"
#include "os/os.h"
#include "record/failure.h"
#include "reproduce/check.h"
#include "reproduce/probe.h"
#include "reproduce/recorded.h"

enum { MOST_FAULTS = 200, MOST_NAME_PART = 40, TEXT_COLUMNS = 100 };

static const char *const EXAMPLES[] = {
    "clsweep reproduce bug.csv --dir repro",
    "Shrink each failure on the device, write its program, and try that.",
    "clsweep reproduce theirs.csv --dir repro --no-shrink",
    "Write the programs for a device that is not here.",
    "clsweep reproduce rec/004-blur.json --dir repro",
    "The same for a recorded launch, with as little of its data as still fails.",
    NULL,
};

static const pooling BY_SETUP = {.per_setup = true, .needed = "command detail device"};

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

static exit_status reproduce_fault(const fault *f, dataset *data,
                                   const reproduce_settings *settings, written_files *done) {
    const result *const row = f->smallest->failure;
    reproducer r;
    text problem = {0};
    const bool made = reproducer_make(&r, f, settings, &data->store.memory, &problem);
    if (made) {
        write_file(&r, f, settings, data, done);
    } else {
        complain("no program for the %s row of %.40s %.40s: %s", STATUS_NAMES[row->status],
                 row->benchmark, row->variant, problem.bytes);
    }
    reproducer_free(&r);
    text_free(&problem);
    return made ? EXIT_OK : EXIT_BAD_INPUT;
}

// Unless there is a reduced case, `why` says why not.
static exit_status reproduce_recording(const char *path, const char *device,
                                       reproduce_settings settings, written_files *done,
                                       text *why) {
    text rows = {0};
    text story = {0};
    exit_status status = reduce_recording(path, device, &settings, &rows, &story);
    if (status == EXIT_OK) {
        input in = {0};
        dataset data = {0};
        string_list_add(&in.files, rows.bytes);
        dataset_load(&data, &in, &BY_SETUP);
        settings.origin = story.bytes;
        status =
            reproduce_fault(&(fault){.smallest = data.items, .points = 1}, &data, &settings, done);
        dataset_free(&data);
        input_free(&in);
    } else {
        text_add(why, story.bytes);
    }
    text_free(&rows);
    text_free(&story);
    return status;
}

// A row of a recording that cannot be reduced is written as it is, and says so.
static exit_status reproduce_row(const fault *f, dataset *data, reproduce_settings settings,
                                 written_files *done) {
    const result *const row = f->smallest->failure;
    text path = {0};
    text why = {0};
    device_info device;
    exit_status status = EXIT_OK;
    const bool is_recorded = is_of_recording(row, &path);
    const bool may_run = !settings.no_shrink && failure_of(row) != FAILURE_RESET &&
                         (row->status != STATUS_TIMEOUT || settings.provoke_timeouts);
    const bool is_tried = path.length > 0 && may_run && find_device(&device, row, settings.device);
    if (is_tried) {
        char index[24];
        snprintf(index, sizeof index, "%" PRId64, device.index);
        status = reproduce_recording(path.bytes, index, settings, done, &why);
    }
    if (!is_tried || why.length > 0) {
        text_join(&why, " ", "Its data files hold ALL that the application gave this launch.");
        settings.origin = is_recorded ? why.bytes : NULL;
        status = reproduce_fault(f, data, &settings, done);
    }
    text_free(&path);
    text_free(&why);
    return status;
}

static exit_status reproduce_cases(const string_list *paths, const reproduce_settings *settings,
                                   written_files *done) {
    exit_status status = EXIT_OK;
    for (size_t i = 0; i < paths->count; i++) {
        if (!names_a_case(paths->items[i]) || settings->no_shrink) {
            die(EXIT_BAD_INPUT, "a recorded launch goes neither with a result file nor with "
                                "--no-shrink, since its right outputs must be computed first");
        }
    }
    for (size_t i = 0; i < paths->count; i++) {
        text why = {0};
        const exit_status own =
            reproduce_recording(paths->items[i], settings->device, *settings, done, &why);
        if (why.length > 0) {
            complain("no program for %s: %s", paths->items[i], why.bytes);
        }
        status = own == EXIT_OK ? status : own;
        text_free(&why);
    }
    return status;
}

static exit_status reproduce_rows(dataset *data, const reproduce_settings *settings,
                                  written_files *done) {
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
    for (size_t i = 0; i < count; i++) {
        if (!settings->no_shrink && os_terminal_columns(stderr) > 0) {
            complain("trying failure %zu of %zu", i + 1, count);
        }
        const exit_status own = reproduce_row(&faults[i], data, *settings, done);
        status = own == EXIT_OK ? status : own;
    }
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
        {"trust", 0, "WHICH",
         "For a recorded launch, the device that gives the right outputs, or oclgrind. Default: a "
         "CPU with another driver, else oclgrind.",
         option_string, &settings.trusted, .choices = "cpu gpu oclgrind"},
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
            "those of the row. A FILE may also be a case that `clsweep record` made.\n\n"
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
    written_files done = {0};
    const bool has_cases = names_a_case(in.files.items[0]);
    if (!has_cases) {
        dataset_load(&data, &in, &BY_SETUP);
    }
    const exit_status status = has_cases ? reproduce_cases(&in.files, &settings, &done)
                                         : reproduce_rows(&data, &settings, &done);
    string_list_free(&done.cases);
    string_list_free(&done.paths);
    dataset_free(&data);
    input_free(&in);
    return status;
}
