// clsweep compare: its help and options.
#include "commands.h"
#include "compare/csv_views.h"
#include "compare/request.h"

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
    "A ratio above 1 is faster than the baseline. With 3 repeats a side it gets an interval and a "
    "verdict. A line is the same when its interval lies within the threshold. It is faster or "
    "slower when the interval lies beyond it, and a t test rules out chance among all the lines. "
    "Otherwise it is inconclusive, and says about how many repeats it needs.\n\n"
    "The CSV has a row for each line and group. --columns takes any column of a result file, "
    "and: " LONG_EXTRAS ".";

exit_status compare_main(int argc, char **argv) {
    compare_request r = EMPTY_REQUEST;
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
        THRESHOLD_OPTION(&r),
        WHERE_OPTION(&r.in),
        {0},
    };
    const option gate_options[] = {GATE_OPTIONS(&r), {0}};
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
        .groups =
            (const option_group[]){
                {"What to compare", matching_options},
                {"The gate, which sets each device against its own first group", gate_options},
                {"Output", output_options},
                {0}},
    };
    input_parse(&r.in, &command, argc, argv);
    compare_settle(&r);
    const exit_status status = compare_answer(&r);
    compare_free(&r);
    return status;
}
