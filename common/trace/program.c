#include "trace/program.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_text.h"
#include "trace/helpers.h"
#include "trace/phrases.h"

#define MOST_STATIC_BYTES (512 * MIB) // linkers allow 2 GiB in all

static bool times_by_events(const trace *self, const program_facts *facts) {
    return !facts->failure && facts->by_events && self->pending > 0;
}

void trace_end_work(trace *self, program_facts *facts) {
    facts->by_events = times_by_events(self, facts);
    if (facts->by_events) {
        trace_add(self, "times[run] = %s;",
                  self->pending > 1 ? "wait_and_time()" : "time_command(events[--pending])");
        self->pending = 0;
        return;
    }
    trace_await(self);
    if (!facts->failure) {
        trace_add(self, "times[run] = now() - start;");
    }
}

static void name_variables(trace *self) {
    for (size_t i = 0; i < self->variable_count; i++) {
        variable *const v = self->variables[i];
        const bool on_host = v->is_named_for_good && v->holds == HOLDS_HOST_MEMORY;
        if (v->creation.length == 0) {
            v->name =
                spelling_name(&self->spelled, phrase_of("%s%s", on_host ? "host_" : "", v->name).s);
        }
    }
}

static void add_with_names(const trace *self, text *out, const char *code) {
    for (const char *mark = NULL; (mark = strchr(code, TOKEN_MARK));) {
        char *end = NULL;
        text_add_bytes(out, code, (size_t)(mark - code));
        text_add(out, self->variables[strtoul(mark + 1, &end, 10)]->name);
        code = end + 1;
    }
    text_add(out, code);
}

static void add_part(const trace *self, text *out, trace_part part, int depth) {
    for (size_t i = 0; i < self->parts[part].count; i++) {
        const statement *const s = &self->parts[part].items[i];
        text code = {0};
        if (s->times > 1) {
            text_printf(&code, "for (int i = 0; i < %" PRId64 "; i++)\n    ", s->times);
        }
        add_with_names(self, &code, s->code.bytes);
        c_add_lines(out, depth * C_INDENT, code.bytes);
        text_free(&code);
    }
}

static void add_checked_part(const trace *self, text *out, trace_part part, bool in_every_run) {
    if (in_every_run || self->parts[part].count == 0) {
        add_part(self, out, part, 2);
        return;
    }
    text_add(out, "        if (run == 1 || run == last) {\n");
    add_part(self, out, part, 3);
    text_add(out, "        }\n");
}

static void add_run(const trace *self, text *out, const program_facts *facts) {
    const bool checks_all = facts->failure || facts->rule.check_all;
    add_checked_part(self, out, PART_POISON, checks_all);
    add_part(self, out, PART_PREPARE, 2);
    text_add(out,
             facts->failure || facts->by_events ? "" : "        const double start = now();\n");
    add_part(self, out, PART_WORK, 2);
    add_checked_part(self, out, PART_CHECK, checks_all);
    add_part(self, out, PART_TIDY, 2);
}

static phrase figure_phrase(const trace *self, const program_facts *facts) {
    const bool is_rate = facts->unit != UNIT_NS;
    if (facts->amount <= 0 || (is_rate && self->may_move_nothing)) {
        return phrase_of("ns");
    }
    return phrase_of(is_rate ? "%" PRId64 " / ns" : "ns / %" PRId64, facts->amount);
}

// Like the sampler, it gives the median of the runs within a budget. The few that find the device
// cold, and the first, which may compile, do not move that.
static void add_timed_runs(const trace *self, text *out, const program_facts *facts) {
    const sampling *const rule = &facts->rule;
    const int64_t most = rule->samples > 0   ? rule->samples
                         : rule->time_ns > 0 ? MOST_SAMPLES
                                             : MOST_DEFAULT_SAMPLES;
    const double budget_ms = (double)(rule->time_ns > 0 ? rule->time_ns : SAMPLING_BUDGET_NS) / 1e6;
    text_printf(out, "\n    static double times[%" PRId64 "]%s;\n", most + 3,
                rule->samples > 0 ? "" : ", until");
    text_printf(out, "    cl_uint last = %" PRId64 "; // %s\n", most + 2,
                rule->check_all ? "the runs between the first and the last are timed"
                                : "the first and the last run are checked, and the others timed");
    text_add(out, "    for (run = 1; run <= last && !wrong; run++) {\n");
    if (rule->samples == 0) {
        text_printf(out,
                    "        if (run == 2) until = now() + %ge6;\n"
                    "        if (run > %d && now() > until) last = run;\n",
                    budget_ms, FEWEST_SAMPLES + 1);
    }
    add_run(self, out, facts);
    const phrase worked_out = figure_phrase(self, facts);
    text_printf(out,
                "    }\n    qsort(times + 2, last - 2, sizeof *times, order);\n"
                "    const double ns = times[1 + last / 2]%s;\n"
                "    if (!wrong) printf(\"%%.3f %s, the median of %%u runs by the %s clock\\n\", "
                "%s, last - 2);\n",
                facts->batch > 1 ? phrase_of(" / %" PRId64, facts->batch).s : "",
                UNIT_NAMES[strcmp(worked_out.s, "ns") == 0 ? UNIT_NS : facts->unit],
                facts->by_events ? "event" : "host's", worked_out.s);
}

static void add_checked_runs(const trace *self, text *out, const program_facts *facts) {
    text_printf(out,
                "\n    cl_uint failures = 0;\n"
                "    for (run = 1; run <= %" PRId64 "; run++, failures += wrong, wrong = 0) {\n",
                facts->rule.samples > 0 ? facts->rule.samples : USUAL_CHECKED_RUNS);
    add_run(self, out, facts);
    text_add(out, "    }\n");
}

static void add_main(const trace *self, text *out, const program_facts *facts) {
    text_add(out, "\nint main(int argc, char **argv) {\n    find_device(argc > 1 ? argv[1] : ");
    c_add_string(out, facts->device, strlen(facts->device));
    text_add(out, ", argc == 1);\n"
                  "    CREATE(context = clCreateContext(NULL, 1, &device, NULL, NULL, &error));\n");
    // Some drivers refuse profiling, and that is not the failure to show.
    text_add(out, facts->failure ? "    queue = clCreateCommandQueue(context, device, "
                                   "CL_QUEUE_PROFILING_ENABLE, &error);\n"
                                   "    if (!queue) { CREATE(queue = clCreateCommandQueue(context, "
                                   "device, 0, &error)); }\n"
                                 : "    CREATE(queue = clCreateCommandQueue(context, device, "
                                   "CL_QUEUE_PROFILING_ENABLE, &error));\n");
    text_add(out,
             self->spelled.data_files.count > 0 ? "    if (argc > 2) folder = argv[2];\n" : "");
    if (self->scratch) {
        text_printf(out,
                    self->scratch_bytes > MOST_STATIC_BYTES
                        ? "    cl_uchar *%s = allocate(%" PRId64 ");\n"
                        : "    static _Alignas(8) cl_uchar %s[%" PRId64 "];\n",
                    self->scratch->name, self->scratch_bytes);
    }
    add_part(self, out, PART_SETUP, 1);
    (facts->failure ? add_checked_runs : add_timed_runs)(self, out, facts);
    text_add(out, "\n");
    add_part(self, out, PART_RELEASE, 1);
    text_add(out,
             "    CHECK(clReleaseCommandQueue(queue));\n    CHECK(clReleaseContext(context));\n");
    text_add(out, facts->failure
                      ? "    printf(\"%s: %u of %u runs were wrong\\n\", failures ? \"FAILED\" : "
                        "\"Passed\", failures, run - 1);\n    return failures > 0;\n}\n"
                      : "    puts(wrong ? \"FAILED\" : \"Passed\");\n    return (int)wrong;\n}\n");
}

static void add_opening_comment(const trace *self, text *out, const program_facts *facts) {
    text words = {0};
    c_add_comment(out, "Point:    ", facts->command);
    c_add_comment(out, "Device:   ", facts->device);
    c_add_comment(out, "Driver:   ", facts->driver);
    c_add_comment(
        out, "Expected: ", "every call succeeds, the output is right, and the exit status is 0");
    c_add_comment(out, "Found:    ", facts->failure ? facts->failure : "");
    const string_list *const files = &self->spelled.data_files;
    text_printf(&words, "cc -std=c11 -O2 FILE.c -lOpenCL && ./a.out [PART OF A DEVICE'S NAME%s]",
                files->count > 0 ? " [FOLDER]" : "");
    for (size_t i = 0; i < files->count; i++) {
        text_printf(&words, ", %s%s", i == 0 ? "where FOLDER, or the current one, has " : "",
                    files->items[i]);
    }
    c_add_comment(out, "To run:   ", words.bytes);
    text_free(&words);
}

void trace_print(trace *self, const program_facts *facts, text *out) {
    name_variables(self);
    text own = {0};
    text_printf(&own, "%s%s", self->spelled.definitions.length > 0 ? "\n" : "",
                text_string(&self->spelled.definitions));
    add_main(self, &own, facts);

    add_opening_comment(self, out, facts);
    text_add(out, c_find_word(own.bytes, "clSVMAlloc")
                      ? "#define CL_TARGET_OPENCL_VERSION 200\n"
                        "#define CL_USE_DEPRECATED_OPENCL_1_2_APIS\n"
                      : "#define CL_TARGET_OPENCL_VERSION 120\n");
    text_printf(out,
                "#include <CL/cl.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
                "#include <string.h>\n%s%s",
                c_find_word(own.bytes, "now") ? "#include <time.h>\n" : "",
                text_string(&self->sources));
    add_helpers(self, out, own.bytes);
    text_add(out, own.bytes);
    text_free(&own);
}
