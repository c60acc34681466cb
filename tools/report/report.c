// clsweep report: a bug report in Markdown, or one HTML page.
#include <string.h>

#include "commands.h"
#include "dataset/anonymous.h"
#include "formats/output.h"
#include "report/page.h"
#include "survey/survey.h"

static const char *const EXAMPLES[] = {
    "clsweep report gpu.csv -o report.md",
    "Text to paste into a bug report.",
    "clsweep report gpu.csv --reproducers repro -o report.md",
    "The same, with the programs of `clsweep reproduce gpu.csv --dir repro`.",
    "clsweep report gpu.csv cpu.csv -o report.html",
    "One page with comparison tables and pictures, which opens offline.",
    NULL,
};

static const page_form *choose_form(const char *format, const char *path) {
    const char *const dot = strrchr(path, '.');
    const char *const wanted = format ? format : strcmp(path, "-") == 0 ? "md" : dot ? dot + 1 : "";
    const int choice = choice_index("md markdown html htm", wanted);
    if (choice < 0 && format) {
        die(EXIT_BAD_INPUT, "--format takes html or markdown, not '%.200s'", format);
    }
    if (choice < 0) {
        die(EXIT_BAD_INPUT, "%s must end in .html or .md, or --format must say which", path);
    }
    return choice < 2 ? &MARKDOWN_FORM : &HTML_FORM;
}

static void report(input *in, const page_form *form, const char *path, const char *title,
                   bool show_hosts, const reproducers *programs) {
    dataset data = {0};
    compare_settings settings = {0};
    comparison_load(&data, in, &settings, NULL, NULL);
    if (data.count == 0) {
        die(EXIT_NOTHING_TO_SHOW, "there are no rows to report");
    }
    if (!show_hosts) {
        hide_hosts(&data, in);
    }
    comparison c = overview_make(&data, in, &settings);
    text out = {0};
    text clean_title = {0};
    text_add_without_home(&out, title);
    text_add_line(&clean_title, text_string(&out));
    text_clear(&out);
    write_report(&out, form, &c, programs, text_string(&clean_title));
    output_write(path, &out);
    text_free(&clean_title);
    text_free(&out);
    comparison_free(&c);
    dataset_free(&data);
}

exit_status report_main(int argc, char **argv) {
    input in = {0};
    const char *path = "-";
    const char *format = NULL;
    const char *title = "clsweep report";
    const char *folder = NULL;
    bool show_hosts = false;
    const option options[] = {
        {"output", 'o', "FILE", "Write FILE, which ends in .html or .md. Default: standard output.",
         option_string, &path},
        {"format", 0, "FORMAT", "html or markdown. Default: by the ending of FILE, else markdown.",
         option_string, &format, .choices = "html markdown"},
        {"title", 0, "TEXT", "The report's heading.", option_string, &title},
        {"reproducers", 0, "FOLDER", "Take in the programs that `clsweep reproduce` wrote there.",
         option_string, &folder},
        SHOW_HOSTS_OPTION(&show_hosts),
        OVERWRITE_OPTION,
        WHERE_OPTION(&in),
        {0},
    };
    const command_line command = {
        .name = "clsweep report",
        .operands = "FILE...",
        .summary = REPORT_SUMMARY,
        .examples = EXAMPLES,
        .description =
            "A report has the failures with their details and commands, the summary, the device's "
            "facts, the "
            "headline figures and a comparison of the devices. Markdown fits a GitHub comment. "
            "HTML adds pictures if gnuplot is installed. A FILE of - is standard input.",
        .groups = (const option_group[]){{"Options", options}, {0}},
    };
    input_parse(&in, &command, argc, argv);
    reproducers programs = {0};
    if (folder) {
        reproducers_read(&programs, folder);
    }
    output_check(path);
    report(&in, choose_form(format, path), path, title, show_hosts, &programs);
    reproducers_free(&programs);
    input_free(&in);
    return EXIT_OK;
}
