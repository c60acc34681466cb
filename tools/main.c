// The front door: runs a command on result files, or becomes the program that measures.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/options.h"
#include "commands.h"
#include "os/os.h"

typedef struct {
    const char *name;
    const char *summary;
    exit_status (*run)(int argc, char **argv); // NULL for a program of its own
} command;

static const command COMMANDS[] = {
#include "programs.inc"
    {"summary", SUMMARY_SUMMARY, summary_main}, {"best", BEST_SUMMARY, best_main},
    {"compare", COMPARE_SUMMARY, compare_main}, {"merge", MERGE_SUMMARY, merge_main},
    {"plot", PLOT_SUMMARY, plot_main},          {"report", REPORT_SUMMARY, report_main},
    {"replay", REPLAY_SUMMARY, replay_main},    {"reproduce", REPRODUCE_SUMMARY, reproduce_main},
};

static const char *const EXAMPLES[] = {
    "clsweep devices",
    "List the OpenCL devices.",
    "clsweep run -o gpu.csv",
    "Run the whole suite into one file.",
    "clsweep summary gpu.csv",
    "Show what the device can do, on one screen.",
    "clsweep memset --size 256M --local all",
    "Run one benchmark over the values you choose.",
    "clsweep best gpu.csv",
    "Show the fastest shape of each benchmark.",
    "clsweep compare gpu.csv cpu.csv",
    "Set two devices side by side.",
    "clsweep report gpu.csv -o report.html",
    "Write one page with tables and pictures.",
    NULL,
};

static void add_command_list(text *out, const char *title, bool own) {
    text_printf(out, "%s\n\n", title);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if ((COMMANDS[i].run != NULL) == own) {
            text_printf(out, "    %-9s %s\n", COMMANDS[i].name, COMMANDS[i].summary);
        }
    }
    text_add(out, "\n");
}

// Answers --help and --version, and refuses whatever else is no command.
static _Noreturn void answer_without_command(int argc, char **argv) {
    text names = {0};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        text_join(&names, " ", COMMANDS[i].name);
    }
    if (argc > 1 && argv[1][0] != '-') {
        die(EXIT_BAD_INPUT, "unknown command '%.200s'. The commands are: %s", argv[1], names.bytes);
    }
    text description = {0};
    add_command_list(&description, "Commands that need an OpenCL driver:", false);
    add_command_list(&description, "Commands that read result files:", true);
    text_add(&description, "`clsweep COMMAND --help` describes a command and its options.");
    const command_line line = {
        .name = "clsweep",
        .operands = "COMMAND [ARGUMENT...]",
        .summary = "OpenCL microbenchmarks with verified results and CSV reports.",
        .examples = EXAMPLES,
        .description = description.bytes,
        .operand_choices = names.bytes,
        .groups = (const option_group[]){{0}},
    };
    command_line_parse(&line, argc, argv);
    die(EXIT_BAD_INPUT, "name a command: %s\n`clsweep --help` has examples.", names.bytes);
}

static _Noreturn void become_program(char **argv) {
    text path = {0};
    if (!os_program_folder(&path)) {
        die(EXIT_UNAVAILABLE, "cannot find the folder of this program: %s", strerror(errno));
    }
    text_printf(&path, "/clsweep-%s", argv[0]);
    argv[0] = path.bytes;
    os_replace_process(path.bytes, argv);
    die(EXIT_UNAVAILABLE, "cannot run %s: %s. It belongs in the same folder as clsweep.",
        path.bytes, strerror(errno));
}

int main(int argc, char **argv) {
    program_start("clsweep");
    // `clsweep help best` is `clsweep best --help`.
    static char help_option[] = "--help";
    if (argc > 1 && argc <= 3 && strcmp(argv[1], "help") == 0) {
        argv[1] = argv[argc - 1];
        argv[argc - 1] = help_option;
    }
    for (size_t i = 0; argc > 1 && i < COUNT_OF(COMMANDS); i++) {
        if (strcmp(argv[1], COMMANDS[i].name) != 0) {
            continue;
        }
        if (!COMMANDS[i].run) {
            become_program(argv + 1);
        }
        const exit_status status = COMMANDS[i].run(argc - 1, argv + 1);
        if (status != EXIT_UNAVAILABLE && (fflush(stdout) != 0 || ferror(stdout))) {
            die(EXIT_UNAVAILABLE, "cannot write standard output: %s", strerror(errno));
        }
        return (int)status;
    }
    answer_without_command(argc, argv);
}
