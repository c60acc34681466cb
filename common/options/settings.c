#include "options/settings.h"

#include <stdlib.h>
#include <string.h>

#include "formats/output.h"
#include "search/search.h"

static const char LISTS[] =
    "Every combination of the axes is measured. An axis that is not given keeps its defaults. A "
    "LIST is separated by commas or white space; 1..1024 doubles, 4K..1G*4 multiplies and "
    "32..256+32 steps. K, M, G, KiB, MiB and GiB are binary; KB, MB and GB are decimal.\n\n"
    "Exit status: 0 at least one row is ok and the rest are skipped; 1 a row failed; 2 bad "
    "arguments; 3 no device, or the output cannot be written; 4 every row was skipped.";

static const char *const SUITE_EXAMPLES[] = {
    "clsweep run --quick",
    "A short look at every device.",
    "clsweep run -d gpu -o {host}.csv",
    "The whole suite on the GPUs, into a file named after this machine.",
    "clsweep run fill memset --repeat 3 --label new-driver -o new.csv",
    "Two benchmarks, three times each, for `clsweep compare`.",
    NULL,
};

// What the option of an axis works on.
typedef struct {
    const axis *entry;
    sweep_request *request;
} axis_target;

static bool option_axis(const option *self, const char *value, text *problem) {
    // Any device will do for spelling; each sweep reads the list again for its own.
    static const device_info ANY_DEVICE = {.memory_bytes = 1024 * GIB, .max_local = 1};
    const axis_target *const target = self->target;
    const axis *const a = target->entry;
    const list_rules rules = axis_rules(a, &ANY_DEVICE, GIB);
    number_list list = {0};
    const bool valid = list_parse(&list, value, &rules);
    list_free(&list);
    request_add(target->request, a->name, value);
    text_printf(problem, "%s%s", a->words ? "any of: " : "", a->words ? a->words : a->takes);
    return valid;
}

// What the help of one program says about its benchmarks.
typedef struct {
    text names, variants, variant_help, description;
    option axes[MOST_AXES + 2];
    axis_target targets[MOST_AXES + 1];
    size_t axis_count;
} program_text;

// Benchmarks may have an axis of the same name, and then share its option.
static void offer_axis(program_text *out, const axis *a, sweep_request *asked) {
    for (size_t i = 0; i < out->axis_count; i++) {
        if (strcmp(out->axes[i].name, a->name) == 0) {
            return;
        }
    }
    axis_target *const target = &out->targets[out->axis_count];
    *target = (axis_target){a, asked};
    out->axes[out->axis_count++] =
        (option){.name = a->name,
                 .value_name = "LIST",
                 .help = a->help,
                 .parse = option_axis,
                 .target = target,
                 .choices = a->counts == COUNTS_GROUP ? "auto all" : a->words,
                 .of_point = true};
}

static void describe_axes(program_text *out, const benchmark *const *available, settings *s) {
    for (const benchmark *const *b = available; *b; b++) {
        text_join(&out->names, " ", (*b)->name);
        for (const variant *v = (*b)->variants; v->name; v++) {
            if (choice_index(text_string(&out->variants), v->name) < 0) {
                text_join(&out->variants, " ", v->name);
                text_join(&out->variant_help, ", ", v->name);
            }
        }
    }
    text_add(&out->variant_help, ".");
    out->axes[out->axis_count++] = (option){.name = "variant",
                                            .value_name = "LIST",
                                            .help = text_string(&out->variant_help),
                                            .parse = option_words,
                                            .target = &s->request.variants,
                                            .choices = text_string(&out->variants),
                                            .of_point = true};
    for (axis_id id = 0; id < MOST_AXES; id++) {
        for (const benchmark *const *b = available; *b; b++) {
            if (id < benchmark_axis_count(*b) && benchmark_has_axis(*b, id) &&
                benchmark_axis(*b, id)->help) {
                offer_axis(out, benchmark_axis(*b, id), &s->request);
            }
        }
    }
}

static bool option_verify(const option *self, const char *value, text *problem) {
    const int how = choice_index(self->choices, value);
    *(bool *)self->target = how == 1;
    text_add(problem, "digest or all");
    return how >= 0;
}

typedef struct {
    option items[4];
} program_options;

static program_options options_of_programs(settings *s) {
    return (program_options){{
        {"emit-c", 0, NULL,
         "Print the one point as a standalone C program that checks and times it, and run nothing.",
         option_flag, &s->emit_c},
        {"row", 0, "FILE",
         "Write that program for the failure in this CSV of one row. Without -d, the row also "
         "stands in for the device.",
         option_string, &s->row_file},
        {"data-folder", 0, "FOLDER",
         "Where that program's input files go, if it has any. Default: here.", option_string,
         &s->data_folder},
        {0},
    }};
}

static string_list parse_options(settings *s, command_line command, const benchmark *only,
                                 const option *axes, int argc, char **argv) {
    const option output[] = {
        {"output", 'o', "FILE", "Add the rows to this CSV file. {host} in the name is filled in.",
         option_string, &s->output},
        SHEET_OPTIONS(&s->style),
        {"raw", 0, "FILE", "Add every sample to a second CSV file.", option_string, &s->raw},
        {"overwrite", 0, NULL,
         "Begin the files of -o and --raw anew, and let any output replace an input.",
         option_overwrite},
        {"label", 0, "TEXT", "Tag the rows, for `clsweep compare`.", option_string, &s->label},
        {"quiet", 'q', NULL, "No progress and no summary.", option_flag, &s->quiet},
        {0},
    };
    const option running[] = {
        {"device", 'd', "WHICH",
         "An index from `clsweep devices`, gpu, cpu, or part of a device's or platform's name. "
         "Splits on commas and may repeat. Default: $CLSWEEP_DEVICE, else all.",
         option_each, &s->devices, .choices = "gpu cpu"},
        {"quick", 0, NULL, "A short sweep with few samples.", option_flag, &s->request.quick},
        {"samples", 0, "N", "Take exactly N samples. Default: until the median is steady.",
         option_count, &s->rule.samples, .least = 1, .most = MOST_SAMPLES},
        {"sample-time", 0, "SECONDS", "Sample each point for this long.", option_seconds,
         &s->rule.time_ns, .least = 1},
        {"verify", 0, "HOW",
         "digest has the host check the first run byte by byte, and the device compare the others "
         "with it. all has the host check every run. Default: digest.",
         option_verify, &s->rule.check_all, .choices = "digest all"},
        {"timeout", 0, "SECONDS", "Give up on a point that makes no progress. Default: 60.",
         option_seconds, &s->timeout_ns, .least = 1},
        {"repeat", 0, "N", "Run the sweep N times, each in a new process and order.", option_count,
         &s->repeats, .least = 1, .most = MOST_REPEATS},
        {"resume", 0, NULL, "Leave out the points that the output file has.", option_flag,
         &s->resume},
        {"retry-failed", 0, NULL, "Like --resume, but run failed points again.", option_flag,
         &s->retry_failed},
        {"build-jobs", 0, "N",
         "Compile ahead in N processes; 1 compiles each point in its turn. Default: from the "
         "processors, once compiling proves to be much of the time.",
         option_count, &s->build_jobs, .least = 1, .most = MOST_BUILDERS},
        {"no-lock", 0, NULL, "Do not wait for other runs on the device.", option_flag, &s->no_lock},
        {"dry-run", 0, NULL, "List the points and run nothing.", option_flag, &s->dry_run},
        {"in-process", 0, NULL, "Use no worker process, for debuggers. Nothing survives a crash.",
         option_flag, &s->in_process},
        {0},
    };
    const option searching[] = {
        {"search", 0, NULL,
         "Try the promising points instead of all. Then measure the leaders again, and print the "
         "winner. With --resume, it learns from the file's rows and counts them.",
         option_flag, &s->search},
        SEARCH_OPTIONS(&s->max_points, &s->seed),
        {"max-time", 0, "SECONDS", "Choose no more points of a problem after this long.",
         option_seconds, &s->max_time_ns, .least = 1},
        {0},
    };
    const option of_kernels[] = {
        {"emit-source", 0, NULL, "Print the kernel and run nothing.", option_flag, &s->emit_source},
        {0},
    };
    const program_options of_programs = options_of_programs(s);
    const option *const none = &of_kernels[1];
    command.groups = (const option_group[]){
        {"What to sweep", axes},
        {"Options of this benchmark", only && only->tuning    ? only->tuning->list_options()
                                      : only && only->options ? only->options
                                                              : none},
        {"Kernel source", only && only->source ? of_kernels : none},
        {"Searching", searching},
        {"Running", running},
        {"A standalone program", of_programs.items},
        {"Output", output},
        {0},
    };
    return command_line_parse(&command, argc, argv);
}

static void choose_benchmarks(settings *s, const benchmark *const *available, const char *names,
                              const string_list *operands) {
    string_list wanted = {0};
    for (size_t i = 0; i < operands->count; i++) {
        string_list_split(&wanted, operands->items[i], LIST_SEPARATORS);
    }
    uint64_t chosen = wanted.count == 0 ? UINT64_MAX : 0;
    for (size_t i = 0; i < wanted.count; i++) {
        const int index = choice_index(names, wanted.items[i]);
        if (index < 0) {
            die(EXIT_BAD_INPUT, "the suite has no benchmark '%s'. It has: %s", wanted.items[i],
                names);
        }
        chosen |= HAS(index);
    }
    for (unsigned i = 0; available[i]; i++) {
        if (chosen & HAS(i)) {
            s->benchmarks[s->benchmark_count++] = available[i];
        }
    }
    string_list_free(&wanted);
}

static void make_benchmarks(settings *s, const tuning_hook *hook, const string_list *operands) {
    text problem = {0};
    const benchmark *const *const made = hook->make(&s->request, operands, &problem);
    if (!made) {
        die(EXIT_BAD_INPUT, "%s", text_string(&problem));
    }
    for (s->benchmark_count = 0; made[s->benchmark_count]; s->benchmark_count++) {
        s->benchmarks[s->benchmark_count] = made[s->benchmark_count];
    }
    text_free(&problem);
}

static _Noreturn void refuse_variant(const settings *s, const char *typed) {
    text names = {0};
    for (size_t b = 0; b < s->benchmark_count; b++) {
        for (const variant *v = s->benchmarks[b]->variants; v->name; v++) {
            if (choice_index(text_string(&names), v->name) < 0) {
                text_join(&names, " ", v->name);
            }
        }
    }
    die(EXIT_BAD_INPUT, "--variant takes any of: %s, not '%s'", text_string(&names), typed);
}

static void check_variants(const settings *s) {
    for (size_t i = 0; i < s->request.variants.count; i++) {
        bool known = false;
        for (size_t b = 0; b < s->benchmark_count; b++) {
            known |= benchmark_variant(s->benchmarks[b], s->request.variants.items[i]) >= 0;
        }
        if (!known) {
            refuse_variant(s, s->request.variants.items[i]);
        }
    }
}

static void check_combination(settings *s) {
    if (s->output && (strcmp(s->output, "-") == 0 || strcmp(s->output, "/dev/stdout") == 0)) {
        s->output = NULL;
        s->style.format = s->style.format == FORMAT_DEFAULT ? FORMAT_CSV : s->style.format;
    }
    s->resume |= s->retry_failed;
    if (s->resume && !s->output) {
        die(EXIT_BAD_INPUT, "--resume and --retry-failed need -o FILE, the file to go on with");
    }
    if (s->resume && output_overwrites()) {
        die(EXIT_BAD_INPUT, "--overwrite would drop the rows that --resume goes on with");
    }
    if (s->rule.samples > 0 && s->rule.time_ns > 0) {
        die(EXIT_BAD_INPUT, "give either --samples or --sample-time, not both");
    }
    if ((s->row_file || s->data_folder) && !s->emit_c) {
        die(EXIT_BAD_INPUT, "--row and --data-folder go with --emit-c");
    }
    if (s->label && strlen(s->label) > 1000) {
        die(EXIT_BAD_INPUT, "--label takes at most 1000 bytes of text");
    }
}

bool settings_run_nothing(const settings *s) {
    return s->dry_run || s->emit_source || s->emit_c;
}

static void settle_search(settings *s) {
    if (!s->search && (s->max_points != ABSENT || s->max_time_ns != ABSENT || s->seed != ABSENT)) {
        die(EXIT_BAD_INPUT, "--max-points, --max-time and --seed need --search");
    }
    s->max_points = s->max_points == ABSENT ? DEFAULT_MAX_POINTS : s->max_points;
    s->max_time_ns = s->max_time_ns == ABSENT ? INT64_MAX : s->max_time_ns;
    s->seed = s->seed == ABSENT ? DEFAULT_SEED : s->seed;
    // These print what a search would choose from, and run nothing.
    s->search = s->search && !settings_run_nothing(s);
    s->leader_repeats = s->repeats;
    s->repeats = s->search ? 1 : s->repeats;
}

settings settings_defaults(char **argv) {
    return (settings){.timeout_ns = 60 * SECOND,
                      .repeats = 1,
                      .max_points = ABSENT,
                      .max_time_ns = ABSENT,
                      .seed = ABSENT,
                      .arguments = argv};
}

void settings_parse(settings *out, const benchmark *const *available, int argc, char **argv) {
    const benchmark *const only = available[1] ? NULL : available[0];
    out->is_suite = !only;
    program_text words = {0};
    describe_axes(&words, available, out);
    static char name[64];
    snprintf(name, sizeof name, only ? "clsweep-%s" : "clsweep run", available[0]->name);
    program_start(name);
    text_printf(&words.description, "%s%s\n\n%s",
                only ? "" : "Benchmarks: ", only ? only->description : text_string(&words.names),
                LISTS);
    const command_line command = {
        .name = name,
        .operands = only ? only->operands : "[BENCHMARK...]",
        .summary = only ? only->summary : "run the suite of benchmarks into one CSV",
        .examples = only ? only->examples : SUITE_EXAMPLES,
        .description = text_string(&words.description),
        .operand_choices = only ? NULL : text_string(&words.names),
    };
    string_list operands = parse_options(out, command, only, words.axes, argc, argv);
    const string_list none = {0};
    choose_benchmarks(out, available, text_string(&words.names), only ? &none : &operands);
    for (size_t i = 0; i < out->benchmark_count; i++) {
        text problem = {0};
        const benchmark *const b = out->benchmarks[i];
        if (b->configure && !b->configure(&out->request, only ? &operands : &none, &problem)) {
            die(EXIT_BAD_INPUT, "%s", text_string(&problem));
        }
        text_free(&problem);
    }
    if (only && only->tuning) {
        make_benchmarks(out, only->tuning, &operands);
    }
    check_variants(out);
    check_combination(out);
    settle_search(out);
    out->is_overview =
        out->is_suite && operands.count == 0 && out->request.variants.count == 0 && !out->search;
    string_list_free(&operands);
    text_free(&words.names);
    text_free(&words.variants);
    text_free(&words.variant_help);
    text_free(&words.description);
}

void settings_free(settings *s) {
    if (s->spare) {
        link_stop(&(worker_link){
            .timeout_ns = s->timeout_ns, .process = s->spare->process, .words = s->spare->words});
        free(s->spare);
    }
    request_free(&s->request);
    given_row_free(&s->row);
    string_list_free(&s->devices);
    string_list_free(&s->style.columns);
}

worker_link settings_link(const settings *s, const string_list *environment) {
    static const string_list UNCHANGED;
    return (worker_link){.work = {.quick = s->request.quick, .wants_samples = s->raw != NULL},
                         .benchmarks = s->benchmarks,
                         .keepsake = &s->request.keepsake,
                         .launch = {.arguments = s->arguments,
                                    .environment = environment ? environment : &UNCHANGED},
                         .timeout_ns = s->timeout_ns,
                         .in_process = s->in_process};
}

bool settings_need_a_device(const settings *s) {
    for (size_t i = 0; i < s->request.variants.count; i++) {
        for (size_t b = 0; b < s->benchmark_count; b++) {
            const int v = benchmark_variant(s->benchmarks[b], s->request.variants.items[i]);
            if (v >= 0 && !s->benchmarks[b]->variants[v].on_host) {
                return true;
            }
        }
    }
    return s->request.variants.count == 0;
}

static const char *device_wish_in(const string_list *environment) {
    static const char SETTING[] = "CLSWEEP_DEVICE=";
    for (size_t i = environment->count; i-- > 0;) {
        if (strncmp(environment->items[i], SETTING, strlen(SETTING)) == 0) {
            return environment->items[i] + strlen(SETTING);
        }
    }
    return getenv("CLSWEEP_DEVICE");
}

device_list settings_devices(settings *s, const string_list *environment) {
    if (s->row_file) {
        given_row_read(&s->row, s->row_file);
        if (s->devices.count == 0) {
            device_list just_that = {0};
            device_list_add(&just_that, &s->row.device);
            return just_that;
        }
    }
    worker_link link = settings_link(s, environment);
    link.spare = environment ? NULL : s->spare;
    const char *const wish = device_wish_in(link.launch.environment);
    string_list by_default = {0};
    string_list_add(&by_default, wish ? wish : "");
    device_list all = link_list_devices(link);
    const device_list chosen =
        devices_select(&all, s->devices.count > 0 ? &s->devices : &by_default);
    string_list_free(&by_default);
    free(all.items);
    return chosen;
}
