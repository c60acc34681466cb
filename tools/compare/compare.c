// clsweep compare: options, and which view goes to standard output.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "compare/gate.h"
#include "compare/views.h"
#include "os/os.h"

enum { MOST_STANDINGS = 12, MOST_BESIDE_STANDINGS = 6, NAME_WIDTH = 22 };

typedef struct {
    input in;
    compare_settings settings;
    sheet_style style;
    bool points, each_size, wide;
    double fail_slower; // NAN without the gate
} request;

static const char *const EXAMPLES[] = {
    "clsweep compare gpu.csv cpu.csv",
    "Each device's best figures, side by side.",
    "clsweep compare gpu.csv cpu.csv --wide --format csv > both.csv",
    "The same for a spreadsheet, with a column for each device.",
    "clsweep compare node*.csv --baseline median",
    "Find the slow or failing card of a fleet.",
    "clsweep compare before.csv after.csv --fail-slower 10",
    "Exit with 1 if a point got more than 10% slower or began to fail. Both files need --repeat 3.",
    "clsweep compare gpu.csv --where benchmark=transfer --by memory",
    "Pinned against pageable memory, within one file.",
    NULL,
};

static const char DESCRIPTION[] =
    "A group is a device with one driver and label, and one file where those are equal. Each line "
    "sets the groups' best figures against each other, each at its own largest size. A figure "
    "whose data fits a cache never faces one whose data does not. A FILE of - is standard "
    "input.\n\n"
    "A ratio above 1 is faster than the baseline. A verdict needs 3 repeats a side, and is faster "
    "or slower when nine in ten pairs of repeats differ by more than the threshold, and the change "
    "stands out from the noise between repeats. Where that noise is great, a large change counts "
    "if the fastest samples bear it out.\n\n"
    "The CSV has a row for each line and group. --columns takes any column of a result file, "
    "and: " LONG_EXTRAS ".";

static void print_and_free(table t, const sheet_style *style, bool *started) {
    if (table_rows(&t) > 0) {
        fputs(*started ? "\n" : "", stdout);
        *started = true;
        table_print(&t, style);
    }
    table_free(&t);
}

static void print_heading(const char *heading, const sheet_style *style, bool *started) {
    if (!style->no_header) {
        printf("%s%s\n", *started ? "\n" : "", heading);
        *started = false;
    }
}

// As many groups as the terminal is wide enough for, and at least two.
static size_t groups_that_fit(const comparison *c, side_by_side all) {
    const size_t columns = (size_t)os_terminal_columns(stdout);
    side_by_side some = all;
    for (some.count = 3; columns > 0 && some.count <= all.count; some.count++) {
        table t = side_by_side_view(c, some);
        const bool fits = table_width(&t) <= columns;
        table_free(&t);
        if (!fits) {
            return some.count - 1;
        }
    }
    return all.count;
}

static void print_family(const comparison *c, const request *r, size_t family, bool *started) {
    size_t *const members = allocate(c->group_count, sizeof *members);
    side_by_side rest = {members, family_members(c, family, members), NAME_WIDTH,
                         !isnan(r->fail_slower)};
    while (rest.count > 0) {
        side_by_side block = rest;
        block.count = groups_that_fit(c, rest);
        print_and_free(side_by_side_view(c, block), &r->style, started);
        rest.groups += block.count;
        rest.count -= block.count;
    }
    free(members);
}

static void print_tables(const comparison *c, const request *r) {
    bool started = false;
    if (c->against_median) {
        print_heading("Against the median, worst first:", &r->style, &started);
        print_and_free(standings_view(c, r->wide ? c->group_count : MOST_STANDINGS), &r->style,
                       &started);
        if (c->group_count > MOST_BESIDE_STANDINGS && !r->wide) {
            complain("of %zu groups, --wide shows every one with its figures", c->group_count);
            return;
        }
    }
    if (!r->style.no_header) {
        print_and_free(groups_view(c), &r->style, &started);
    }
    for (size_t family = 0; family < c->group_count; family++) {
        print_family(c, r, family, &started);
    }
}

static void print(const comparison *c, const request *r) {
    const string_list *const columns = &r->style.columns;
    if (columns->count == 0 && sheet_is_table(&r->style, stdout)) {
        print_tables(c, r);
        return;
    }
    table t = r->wide ? wide_view(c) : long_view(c, columns);
    if (r->wide && columns->count > 0) {
        table_choose_columns(&t, columns);
    }
    table_print(&t, &r->style);
    table_free(&t);
}

static void remark_if_nothing_faces(const comparison *c) {
    bool several = false;
    for (size_t g = 0; g < c->group_count; g++) {
        if (c->groups[g].family == g) {
            continue;
        }
        several = true;
        for (const line *l = c->lines; l < c->lines + c->line_count; l++) {
            if (l->entries[g].best && l->entries[g].baseline_has_figure) {
                return;
            }
        }
    }
    complain(several ? "the groups have no line in common, so there are no ratios"
                     : "there is only one group. Name a second file, or split this one with --by.");
}

static exit_status compare(request *r) {
    name_check names = {0};
    name_check_add(&names, &r->settings.by, "file");
    const string_list *const shown = r->wide ? NULL : &r->style.columns;
    if (shown) {
        name_check_add(&names, shown, LONG_EXTRAS);
    }
    dataset data = {0};
    comparison_load(&data, &r->in, &r->settings, shown, &names);
    if (data.count == 0) {
        die(isnan(r->fail_slower) ? EXIT_NOTHING_TO_SHOW : EXIT_FAILED_ROW,
            "there are no rows to compare");
    }
    if (!name_check_finish(&names, LONG_EXTRAS)) {
        _Exit(EXIT_BAD_INPUT);
    }
    comparison c = comparison_make(&data, &r->in, &r->settings);
    print(&c, r);
    exit_status status = EXIT_OK;
    if (isnan(r->fail_slower)) {
        remark_if_nothing_faces(&c);
    } else {
        status = gate(&c);
    }
    comparison_free(&c);
    dataset_free(&data);
    return status;
}

static bool option_percent(const option *self, const char *value, text *problem) {
    char *const number = duplicate(value);
    const size_t length = strlen(number);
    if (length > 0 && number[length - 1] == '%') {
        number[length - 1] = '\0';
    }
    const bool good = option_real(self, number, problem);
    free(number);
    return good;
}

static void settle(request *r) {
    const bool gated = !isnan(r->fail_slower);
    if (r->each_size && (r->points || gated)) {
        die(EXIT_BAD_INPUT,
            "--each-size compares best figures, and --%s identical points. Choose one.",
            gated ? "fail-slower" : "points");
    }
    if (gated && !isnan(r->settings.threshold_percent)) {
        die(EXIT_BAD_INPUT, "--fail-slower is the threshold of the gate. Leave out --threshold.");
    }
    if (isnan(r->settings.threshold_percent)) {
        r->settings.threshold_percent = gated ? r->fail_slower : DEFAULT_THRESHOLD_PERCENT;
    }
    r->settings.match = r->points || gated ? MATCH_POINTS : r->each_size ? MATCH_SIZES : MATCH_BEST;
    r->settings.own_device = gated;
}

exit_status compare_main(int argc, char **argv) {
    request r = {.settings.threshold_percent = NAN, .fail_slower = NAN};
    const option matching_options[] = {
        {"by", 0, "COLUMNS",
         "Make a group of each value of these columns, names from params, or file.", option_words,
         &r.settings.by},
        {"baseline", 0, "NAME",
         "A group's name, or part of its device, driver, label, host or file; or median, which "
         "puts "
         "the worst group first. Default: the first group.",
         option_string, &r.settings.baseline, .choices = "median"},
        {"points", 0, NULL, "A line for each identical point.", option_flag, &r.points},
        {"each-size", 0, NULL, "Best against best at every size.", option_flag, &r.each_size},
        {"threshold", 0, "PERCENT", "The least difference that gets a verdict. Default: 5.",
         option_percent, &r.settings.threshold_percent},
        {"fail-slower", 0, "PERCENT",
         "Exit with 1 if an identical point is slower by more than this, if one that was ok now "
         "fails, or if nothing matches. Each device is set against its own first group.",
         option_percent, &r.fail_slower},
        WHERE_OPTION(&r.in),
        {0},
    };
    const option output_options[] = {
        {"wide", 0, NULL, "A column for each group, in CSV too.", option_flag, &r.wide},
        SHEET_OPTIONS(&r.style),
        {0},
    };
    const command_line command = {
        .name = "clsweep compare",
        .operands = "FILE...",
        .summary = COMPARE_SUMMARY,
        .examples = EXAMPLES,
        .description = DESCRIPTION,
        .groups = (const option_group[]){{"What to compare", matching_options},
                                         {"Output", output_options},
                                         {0}},
    };
    input_parse(&r.in, &command, argc, argv);
    settle(&r);
    const exit_status status = compare(&r);
    string_list_free(&r.settings.by);
    string_list_free(&r.style.columns);
    input_free(&r.in);
    return status;
}
