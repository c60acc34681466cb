// clsweep-check: whose fault a wrong result is.
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "checker/judge.h"
#include "checker/reduction.h"
#include "options/settings.h"
#include "os/activity.h"

static const char *const EXAMPLES[] = {
    "clsweep-check rec -d pocl",
    "Find the first recorded launch whose outputs PoCL does not confirm.",
    NULL,
};

typedef struct {
    settings common;
    bool no_oclgrind, provoke_timeouts;
    int64_t oclgrind_time_ns, max_time_ns;
    const char *reduced_path, *trusted;
    string_list operands;
} wishes;

static void parse(wishes *w, int argc, char **argv) {
    const option options[] = {
        {"device", 'd', "WHICH",
         "The device to trust: an index, gpu, cpu, or part of a name. Of several, the first CPU.",
         option_each, &w->common.devices, .choices = "gpu cpu"},
        {"no-oclgrind", 0, NULL, "Use only the device.", option_flag, &w->no_oclgrind},
        {"oclgrind-time", 0, "SECONDS",
         "After this long on a case, Oclgrind runs only its first and last work-group. Default: "
         "10.",
         option_seconds, &w->oclgrind_time_ns, .least = 1},
        {"timeout", 0, "SECONDS",
         "Give up on a case that has not ended on the device. Default: 60.", option_seconds,
         &w->common.timeout_ns, .least = 1},
        SHEET_OPTIONS(&w->common.style),
        {"quiet", 'q', NULL, "No progress and no summary.", option_flag, &w->common.quiet},
        {0},
    };
    const option for_reproduce[] = {
        {"reduce-to", 0, "FILE",
         "Write the one case anew, with as little of its data as still fails on the device of -d.",
         option_string, &w->reduced_path},
        {"trust", 0, "WHICH", "The device that then gives the right outputs.", option_string,
         &w->trusted},
        {"max-time", 0, "SECONDS", "Start no more tries after this long.", option_seconds,
         &w->max_time_ns, .least = 1},
        {"provoke-timeouts", 0, NULL, "Also try a launch that never ended.", option_flag,
         &w->provoke_timeouts},
        {0},
    };
    const command_line command = {
        .name = "clsweep-check",
        .operands = "CASE...",
        .summary = CLSWEEP_SUMMARY,
        .examples = EXAMPLES,
        .description =
            "Runs each case, or each in a folder, once on the device, and under Oclgrind if that "
            "is "
            "installed. The verdict is same, rounding, differs, undefined (the kernel breaks "
            "OpenCL's rules) or skipped.\n\n"
            "Exit status: 0 nothing is at fault; 1 a case differs or is undefined; 2 bad "
            "arguments; "
            "3 no device.",
        .groups = (const option_group[]){{"Options", options},
                                         {"As `clsweep reproduce` runs it", for_reproduce},
                                         {0}},
    };
    w->operands = command_line_parse(&command, argc, argv);
    if (w->operands.count == 0 || (w->reduced_path && w->operands.count > 1)) {
        die(EXIT_BAD_INPUT, "name a case, or a folder that `clsweep record --dir` made");
    }
}

// ---- Verdicts

static bool ends_with(const char *name, const char *ending) {
    return strlen(name) >= strlen(ending) &&
           choice_index(ending, name + strlen(name) - strlen(ending)) == 0;
}

// A launch that could not be recorded has a file such as 007-blur.txt, with the reason.
static bool is_excuse(const char *path) {
    const char *const name = path + os_folder_length(path);
    const size_t digits = strspn(name, "0123456789");
    return digits >= 3 && name[digits] == '-' && ends_with(name, ".txt");
}

static int by_name(const void *a, const void *b) {
    return compare_naturally(*(char *const *)a, *(char *const *)b);
}

static void add_paths(string_list *paths, const char *given) {
    string_list names = {0};
    const size_t before = paths->count;
    if (!os_list_folder(given, &names)) {
        string_list_add(paths, given);
        return;
    }
    qsort(names.items, names.count, sizeof *names.items, by_name);
    for (size_t i = 0; i < names.count; i++) {
        text path = {0};
        text_printf(&path, "%s%s%s", given, ends_with(given, "/") ? "" : "/", names.items[i]);
        if (*names.items[i] != '.' && (ends_with(path.bytes, ".json") || is_excuse(path.bytes))) {
            string_list_add(paths, path.bytes);
        }
        text_free(&path);
    }
    string_list_free(&names);
    if (paths->count == before) {
        die(EXIT_BAD_INPUT, "%s has no case", given);
    }
}

static subject *open_or_die(const char *path) {
    subject *const s = allocate(1, sizeof *s);
    text problem = {0};
    if (!subject_open(s, path, NULL, &problem)) {
        die(EXIT_BAD_INPUT, "%s", problem.bytes);
    }
    text_free(&problem);
    return s;
}

static void close_and_free(subject *s) {
    subject_close(s);
    free(s);
}

typedef struct {
    runner device;
    simulator rules;
    bool has_rules;
    int64_t counts[VERDICT_COUNT];
    const char *first_fault; // its path
    check_verdict first_verdict;
    bool is_own_device; // of a case
} checking;

static check_verdict check_one(checking *c, const wishes *w, const char *path, text *kernel,
                               text *detail) {
    if (is_excuse(path)) {
        const char *const name = strchr(path + os_folder_length(path), '-') + 1;
        text_add_bytes(kernel, name, strlen(name) - strlen(".txt"));
        file_store files = {0};
        const text_file *const file = store_text(&files, path, detail);
        text_printf(detail, file ? "it was not recorded: %s" : "%s",
                    file ? text_string(&file->contents) : "");
        store_free(&files);
        return VERDICT_SKIPPED;
    }
    subject *const s = open_or_die(path);
    text_add(kernel, s->first.kernel);
    c->is_own_device |= was_recorded_on(s, &c->device.device);
    const check_verdict verdict =
        judge(s, &c->device, c->has_rules ? &c->rules : NULL, w->common.timeout_ns, detail);
    close_and_free(s);
    return verdict;
}

static void conclude(const checking *c, const wishes *w) {
    text counts = {0};
    for (size_t v = 0; v < VERDICT_COUNT; v++) {
        if (c->counts[v] > 0) {
            text_printf(&counts, "%s%" PRId64 " %s", counts.length > 0 ? ", " : "", c->counts[v],
                        VERDICT_NAMES[v]);
        }
    }
    text path = {0};
    text_add_shell_word(&path, c->first_fault ? c->first_fault : "");
    complain("on %s: %s", c->device.device.name, counts.bytes);
    if (c->first_fault && c->first_verdict == VERDICT_UNDEFINED) {
        complain("the first at fault is %s. Its kernel breaks OpenCL's rules, so tell the "
                 "application's authors.",
                 path.bytes);
    } else if (c->first_fault) {
        complain(
            "the first at fault is %s. For the driver's authors: clsweep reproduce %s --dir repro",
            path.bytes, path.bytes);
    } else if (c->is_own_device) {
        complain("a driver can repeat its own mistake, so also try another device, with -d");
    }
    if (!c->has_rules && !w->no_oclgrind) {
        complain("Oclgrind is not installed, so no kernel was held to OpenCL's rules");
    }
    text_free(&counts);
    text_free(&path);
}

static device_info choose_device(settings *s, const string_list *environment) {
    const device_list all = settings_devices(s, environment);
    size_t chosen = 0;
    for (size_t i = all.count; i-- > 0;) {
        chosen = all.items[i].type == DEVICE_CPU ? i : chosen;
    }
    const device_info device = all.items[chosen];
    free(all.items);
    return device;
}

#define COLUMN_NAMES "case kernel verdict detail"
enum { CHECK_COLUMNS = 4 };

static sheet *open_sheet(sheet_style *style) {
    if (style->columns.count == 0) {
        string_list_split(&style->columns, COLUMN_NAMES, " ");
    }
    sheet_column columns[CHECK_COLUMNS];
    for (size_t i = 0; i < style->columns.count; i++) {
        if (i == CHECK_COLUMNS || choice_index(COLUMN_NAMES, style->columns.items[i]) < 0) {
            die(EXIT_BAD_INPUT, "--columns takes any of: " COLUMN_NAMES);
        }
        columns[i] = (sheet_column){.heading = style->columns.items[i]};
    }
    return sheet_open(os_take_stdout(), style, columns, style->columns.count);
}

static exit_status check_all(wishes *w) {
    string_list paths = {0};
    for (size_t i = 0; i < w->operands.count; i++) {
        add_paths(&paths, w->operands.items[i]);
    }
    for (size_t i = 0; i < paths.count; i++) {
        if (!is_excuse(paths.items[i])) {
            close_and_free(open_or_die(paths.items[i]));
        }
    }
    checking c = {.device = {.device = choose_device(&w->common, NULL)}};
    c.has_rules = !w->no_oclgrind && simulator_open(&c.rules, w->oclgrind_time_ns);
    sheet *const out = open_sheet(&w->common.style);
    const string_list *const shown = &w->common.style.columns;
    activity_allow(!w->common.quiet);
    for (size_t i = 0; i < paths.count; i++) {
        text values[CHECK_COLUMNS] = {{0}};
        text lines[CHECK_COLUMNS] = {{0}};
        cell cells[CHECK_COLUMNS];
        text_printf(&values[0], "checking %zu of %zu", i + 1, paths.count);
        if (activity_is_due()) {
            activity_show(values[0].bytes);
        }
        const check_verdict verdict = check_one(&c, w, paths.items[i], &values[1], &values[3]);
        text_clear(&values[0]);
        text_add(&values[0], paths.items[i]);
        text_add(&values[2], VERDICT_NAMES[verdict]);
        c.counts[verdict]++;
        if (!c.first_fault && (verdict == VERDICT_DIFFERS || verdict == VERDICT_UNDEFINED)) {
            c.first_fault = paths.items[i];
            c.first_verdict = verdict;
        }
        for (size_t k = 0; k < shown->count; k++) {
            text_add_line(&lines[k],
                          text_string(&values[choice_index(COLUMN_NAMES, shown->items[k])]));
            cells[k] = text_cell(text_string(&lines[k]));
        }
        activity_hide();
        sheet_row(out, cells);
        fflush(NULL);
        for (size_t k = 0; k < CHECK_COLUMNS; k++) {
            text_free(&values[k]);
            text_free(&lines[k]);
        }
    }
    runner_free(&c.device);
    simulator_close(&c.rules);
    if (!sheet_close(out)) {
        die(EXIT_UNAVAILABLE, "cannot write standard output: %s", strerror(errno));
    }
    if (!w->common.quiet) {
        conclude(&c, w);
    }
    string_list_free(&paths);
    return c.first_fault ? EXIT_FAILED_ROW : EXIT_OK;
}

// ---- For `clsweep reproduce`

static device_info find_suspect(settings *s, const subject *recorded) {
    const bool is_named = s->devices.count > 0;
    string_list_add(&s->devices, "");
    const device_list all = settings_devices(s, NULL);
    const char *const name = subject_recorded(recorded, "device");
    const device_info *found = is_named ? all.items : NULL;
    for (size_t i = all.count; !is_named && name && i-- > 0;) {
        if (strcmp(all.items[i].name, name) == 0 && (!found || !was_recorded_on(recorded, found) ||
                                                     was_recorded_on(recorded, &all.items[i]))) {
            found = &all.items[i];
        }
    }
    if (!found) {
        die(EXIT_UNAVAILABLE,
            "the device that %s was recorded on is not here. Name the one that "
            "fails with -d.",
            recorded->path);
    }
    const device_info device = *found;
    free(all.items);
    return device;
}

// By default it is the first CPU with another driver. False if there is none, or Oclgrind is named.
static bool find_trusted(wishes *w, const device_info *suspect, runner *out) {
    if (w->trusted && choice_index("oclgrind", w->trusted) == 0) {
        return false;
    }
    string_list_add(&out->settings, "OPENCL_LAYERS="); // the fault may be a layer's
    string_list_free(&w->common.devices);
    string_list_add(&w->common.devices, w->trusted ? w->trusted : "");
    const device_list all = settings_devices(&w->common, &out->settings);
    size_t at = 0;
    while (
        !w->trusted && at < all.count &&
        (all.items[at].type != DEVICE_CPU || strcmp(all.items[at].driver, suspect->driver) == 0)) {
        at++;
    }
    out->device = at < all.count ? all.items[at] : out->device;
    free(all.items);
    return at < all.count;
}

// Prints the suspect's index, and on the next line what the new case holds.
static exit_status reduce_one(wishes *w) {
    subject *const s = open_or_die(w->operands.items[0]);
    const char *const failure = subject_recorded(s, "failure");
    if (!json_is_string(json_object_get(s->root, "source"))) {
        die(EXIT_BAD_INPUT, "%s has a binary or several units, and a C program needs one source",
            s->path);
    }
    if (failure && strstr(failure, "during this launch") && !w->provoke_timeouts) {
        die(EXIT_BAD_INPUT,
            "%s never ended, so it may hang the device. --provoke-timeouts tries it.", s->path);
    }
    runner suspect = {.device = find_suspect(&w->common, s)};
    runner trusted = {0};
    simulator rules = {0};
    const bool has_device = find_trusted(w, &suspect.device, &trusted);
    const bool has_rules =
        simulator_open(&rules, has_device ? w->max_time_ns / 10 : w->common.timeout_ns);
    if (!has_device && !has_rules) {
        die(EXIT_UNAVAILABLE, "the right outputs must come from a second device. Install PoCL or "
                              "Oclgrind, or name one with --trust.");
    }
    const reduction_setup setup = {.suspect = &suspect,
                                   .trusted = has_device ? &trusted : NULL,
                                   .rules = has_rules ? &rules : NULL,
                                   .timeout_ns = w->common.timeout_ns,
                                   .max_time_ns = w->max_time_ns};
    text story = {0};
    const bool made = reduce_case(s, &setup, w->reduced_path, &story);
    runner_free(&suspect);
    runner_free(&trusted);
    simulator_close(&rules);
    if (!made) {
        die(EXIT_NOTHING_TO_SHOW, "%s", story.bytes);
    }
    printf("%" PRId64 "\n%s\n", suspect.device.index, story.bytes);
    text_free(&story);
    close_and_free(s);
    return EXIT_OK;
}

int main(int argc, char **argv) {
    program_start("clsweep-check");
    runner_serve_if_asked(argc, argv);
    wishes w = {.common = settings_defaults(argv),
                .oclgrind_time_ns = 10 * SECOND,
                .max_time_ns = 20 * SECOND};
    if (worker_process_begin(&w.common.request)) {
        worker_process_serve(NULL);
    }
    parse(&w, argc, argv);
    const exit_status status = w.reduced_path ? reduce_one(&w) : check_all(&w);
    string_list_free(&w.operands);
    settings_free(&w.common);
    return (int)status;
}
