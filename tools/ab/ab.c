// clsweep ab: measures two sides in turns, and looks again at the points that are undecided.
#include <string.h>

#include "ab/sides.h"
#include "base/units.h"
#include "compare/comparison.h"
#include "compare/request.h"
#include "dataset/point.h"
#include "os/os.h"

enum { DEFAULT_MOST_REPEATS = 24 };

typedef struct {
    compare_request compare;
    sides_request sides;
    int64_t most_repeats, most_ns;
} ab_request;

static const char *const EXAMPLES[] = {
    "clsweep ab --a OCL_ICD_VENDORS=old/ --b OCL_ICD_VENDORS=new/ --fail-slower 5 -- run --quick",
    "Exit with 1 if the driver that the folder new/ names is over 5% slower on any point.",
    "clsweep ab --b POCL_AFFINITY=1 -o both.csv -- fill --size 64M",
    "See what one setting does, and keep the rows.",
    NULL,
};

static const char DESCRIPTION[] =
    "Runs one sweep under two environments, which take turns point by point and in random order, "
    "so "
    "that whatever else happens on the machine hits both. BENCHMARK is a benchmark's name or run, "
    "followed by its own options. Side a is the baseline.\n\n"
    "Every point gets 3 repeats a side. Those that are still inconclusive get 6, then 12, and so "
    "on, "
    "until the budget ends. The verdicts allow for these further looks.\n\n"
    "It prints as `clsweep compare --points` does. The exit status is the gate's if that is on, "
    "and "
    "else 1 if a row failed. It is 3 when a side has no device.";

static bool option_variable(const option *self, const char *value, text *problem) {
    text_add(problem, "NAME=VALUE, such as OCL_ICD_VENDORS=new/");
    return *value != '=' && strchr(value, '=') && option_each(self, value, problem);
}

// Returns the place of the benchmark's name.
static int parse(ab_request *r, int argc, char **argv) {
    const option running[] = {
        {"a", 0, "NAME=VALUE", "Set a variable for side a. May repeat.", option_variable,
         &r->sides.environments[SIDE_A]},
        {"b", 0, "NAME=VALUE", "Set a variable for side b. May repeat.", option_variable,
         &r->sides.environments[SIDE_B]},
        {"max-repeats", 0, "N", "Give a point at most N repeats a side. Default: 24.", option_count,
         &r->most_repeats, .least = LEAST_REPEATS, .most = 10000},
        {"max-time", 0, "SECONDS", "Stop after this long, once every point has its first repeats.",
         option_seconds, &r->most_ns},
        THRESHOLD_OPTION(&r->compare),
        {0},
    };
    const option gating[] = {GATE_OPTIONS(&r->compare), {0}};
    const option output[] = {
        {"output", 'o', "FILE", "Add the rows of both sides to this CSV file.", option_string,
         &r->sides.output},
        SHEET_OPTIONS(&r->compare.style),
        {"quiet", 'q', NULL, "No progress.", option_flag, &r->sides.quiet},
        {0},
    };
    const command_line command = {
        .name = "clsweep ab",
        .operands = "-- BENCHMARK [ARGUMENT...]",
        .summary = CLSWEEP_SUMMARY,
        .examples = EXAMPLES,
        .description = DESCRIPTION,
        .groups =
            (const option_group[]){
                {"The sides", running}, {"The gate", gating}, {"Output", output}, {0}},
    };
    int dashes = 1;
    while (dashes < argc && strcmp(argv[dashes], "--") != 0) {
        dashes++;
    }
    const string_list operands = command_line_parse(&command, dashes, argv);
    if (operands.count > 0 || dashes + 1 >= argc) {
        die(EXIT_BAD_INPUT, "name the benchmark after --. For example: %s", EXAMPLES[2]);
    }
    if (r->sides.environments[SIDE_B].count == 0) {
        die(EXIT_BAD_INPUT, "say how side b differs, with --b NAME=VALUE");
    }
    if (r->sides.output && strcmp(r->sides.output, "-") == 0) {
        die(EXIT_BAD_INPUT, "-o needs a file, because standard output has the comparison");
    }
    return dashes + 1;
}

// Judges the rows so far. False if no point is both inconclusive and within the budget.
static bool ask_for_more(ab_request *r, sides *both) {
    dataset data = compare_load(&r->compare);
    comparison c = comparison_make(&data, &r->compare.in, &r->compare.settings);
    size_t undecided = 0;
    int64_t most_wanted = 0;
    for (size_t i = 0; i < c.line_count * c.group_count; i++) {
        const entry *const e = &c.lines[i / c.group_count].entries[i % c.group_count];
        if (e->judged.verdict == VERDICT_INCONCLUSIVE &&
            (int64_t)e->best->repeats < r->most_repeats) {
            const int64_t wanted = MIN((int64_t)next_look(e->best->repeats), r->most_repeats);
            sides_ask_for(both, &e->best->row, wanted);
            most_wanted = MAX(most_wanted, wanted);
            undecided++;
        }
    }
    if (undecided > 0 && !r->sides.quiet) {
        complain("going on to %d repeats with %zu undecided point%s", (int)most_wanted, undecided,
                 plural(undecided));
    }
    comparison_free(&c);
    dataset_free(&data);
    return undecided > 0;
}

static void measure(ab_request *r, sides *both) {
    const int64_t deadline_ns = saturating_sum(os_now_ns(), r->most_ns);
    bool going = sides_measure(both, INT64_MAX);
    while (going && os_now_ns() < deadline_ns && ask_for_more(r, both)) {
        going = sides_measure(both, deadline_ns);
    }
    if (os_now_ns() >= deadline_ns && !r->sides.quiet) {
        complain("the %s of --max-time are over", readable_time(r->most_ns).s);
    }
}

int main(int argc, char **argv) {
    program_start("clsweep ab");
    ab_request r = {EMPTY_REQUEST, .most_repeats = DEFAULT_MOST_REPEATS, .most_ns = INT64_MAX};
    sides *const both = sides_parse(argc, argv, parse(&r, argc, argv));
    r.compare.points = r.compare.fails_on_failed_rows = true;
    r.compare.settings.baseline = "a";
    r.compare.settings.own_device = r.compare.settings.names_have_labels = true;
    sides_open(both, &r.sides);
    string_list_add(&r.compare.in.files, r.sides.output ? r.sides.output : "ab");
    r.compare.in.stream = sides_rows(both);
    compare_settle(&r.compare);
    measure(&r, both);
    const bool rows_kept = sides_close(both);
    if (os_caught_signal()) {
        os_die_of_signal(os_caught_signal());
    }
    const exit_status status = rows_kept ? compare_answer(&r.compare) : EXIT_UNAVAILABLE;
    fclose(r.compare.in.stream);
    compare_free(&r.compare);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        string_list_free(&r.sides.environments[side]);
    }
    return (int)status;
}
