// The front door: runs a command on result files, or becomes the program that measures.
#include <ctype.h>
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
    "clsweep run -o gpu.csv",
    "Measure every device, keep the rows, and show what each can do.",
    "clsweep compare gpu.csv other.csv",
    "Set two devices or drivers side by side.",
    "clsweep kernel examples/gemm.json --search",
    "Find the fastest form of a kernel.",
    NULL,
};

// What users come for. A command that none of these names is a benchmark.
static const struct {
    const char *title, *names;
} PURPOSES[] = {
    {"Start with these:", "run compare kernel"},
    {"Read result files, with no driver:", "summary best plot report merge replay"},
    {"Find a fault in a driver or an application:", "ab record check reproduce"},
    {"See or occupy the devices:", "devices hold"},
};

// Some summaries are sentences.
static void add_command(text *out, const command *c) {
    const int length = (int)strlen(c->summary);
    text_printf(out, "    %-9s %c%.*s\n", c->name, tolower((unsigned char)c->summary[0]),
                length - 1 - (c->summary[length - 1] == '.'), c->summary + 1);
}

static void add_command_list(text *out) {
    bool listed[COUNT_OF(COMMANDS)] = {false};
    for (size_t purpose = 0; purpose < COUNT_OF(PURPOSES); purpose++) {
        text_printf(out, "%s\n", PURPOSES[purpose].title);
        for (int place = 0; place < (int)COUNT_OF(COMMANDS); place++) {
            for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
                if (choice_index(PURPOSES[purpose].names, COMMANDS[i].name) == place) {
                    add_command(out, &COMMANDS[i]);
                    listed[i] = true;
                }
            }
        }
        text_add(out, "\n");
    }
    text_add(out, "Sweep one benchmark over the values that you choose:\n");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (!listed[i]) {
            add_command(out, &COMMANDS[i]);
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
    add_command_list(&description);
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
