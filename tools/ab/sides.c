#include "ab/sides.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "compare/verdict.h"
#include "device/turns.h"
#include "os/activity.h"
#include "run/pass.h"

#include "ab_benchmarks.inc" // EVERY_BENCHMARK and SUITE, which end with NULL

static const char *const LABELS[SIDE_COUNT] = {"a", "b"};

struct sides {
    settings settings;
    const sides_request *asked;
    job_list jobs[SIDE_COUNT]; // the same place in both is one device
    supervisor all;
    schedule *schedules; // one for each place
};

static void choose_and_parse(settings *out, int argc, char **argv) {
    const benchmark *only[2] = {NULL};
    text names = {0};
    for (const benchmark *const *b = EVERY_BENCHMARK; *b; b++) {
        text_printf(&names, " %s", (*b)->name);
        only[0] = strcmp((*b)->name, argv[0]) == 0 ? *b : only[0];
    }
    if (!only[0] && strcmp(argv[0], "run") != 0) {
        die(EXIT_BAD_INPUT, "'%.200s' is no benchmark. Name one of: run%s", argv[0], names.bytes);
    }
    text_free(&names);
    settings_parse(out, only[0] ? only : SUITE, argc, argv);
    program_start("clsweep ab");
}

static void refuse_what_cannot_alternate(const settings *s) {
    const struct {
        bool given;
        const char *why;
    } refusals[] = {
        {s->label, "--label: the rows get the labels a and b"},
        {s->raw, "--raw: its lines would not say which side they are from"},
        {s->resume, "--resume: repeats that are paired must run together"},
        {s->search, "--search: both sides must measure the same points. Search first, and then "
                    "compare the winner"},
        {s->build_jobs > 1, "--build-jobs: each side compiles in its own turn"},
        {s->in_process, "--in-process: each side needs a process of its own"},
        {settings_run_nothing(s), "an option that runs nothing"},
        {s->style.format != FORMAT_DEFAULT || s->style.columns.count > 0 || s->style.no_header,
         "--format, --columns or --no-header after --. Put them before it"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        if (refusals[i].given) {
            die(EXIT_BAD_INPUT, "cannot take %s.", refusals[i].why);
        }
    }
}

sides *sides_parse(int argc, char **argv, int first) {
    sides *const s = allocate(1, sizeof *s);
    s->settings = settings_defaults(argv);
    const bool is_worker = worker_process_begin(&s->settings.request);
    choose_and_parse(&s->settings, argc - first, argv + first);
    if (is_worker) {
        os_take_stdout(); // what a driver prints must not land in the comparison
        worker_process_serve(s->settings.benchmarks);
    }
    refuse_what_cannot_alternate(&s->settings);
    return s;
}

static job_list jobs_of_side(sides *s, size_t side) {
    static const char *const NAMES[SIDE_COUNT] = {"clsweep ab: side a", "clsweep ab: side b"};
    program_start(NAMES[side]);
    const device_list devices = settings_need_a_device(&s->settings)
                                    ? settings_devices(&s->settings, &s->asked->environments[side])
                                    : (device_list){0};
    program_start("clsweep ab");
    const job_list jobs = jobs_make(&s->settings, &devices);
    free(devices.items);
    return jobs;
}

void sides_open(sides *s, sides_request *asked) {
    settings *const shared = &s->settings;
    const int64_t first_look = (int64_t)next_look((size_t)shared->repeats - 1);
    s->asked = asked;
    asked->quiet |= shared->quiet;
    shared->output = asked->output = asked->output ? asked->output : shared->output;
    // The harness then neither samples in rounds nor checks for drift: taking turns does both jobs.
    shared->repeats = 1;
    shared->quiet = true;
    shared->style.format = FORMAT_CSV;
    shared->results = os_scratch_stream();
    if (!shared->results) {
        die(EXIT_UNAVAILABLE, "cannot make a temporary file in %s: %s", os_temporary_folder(),
            strerror(errno));
    }
    os_catch_signals();
    activity_allow(!asked->quiet);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        s->jobs[side] = jobs_of_side(s, side);
    }
    if (s->jobs[SIDE_A].count != s->jobs[SIDE_B].count) {
        die(EXIT_BAD_INPUT, "the sides have %zu and %zu devices. Choose with -d, after --.",
            s->jobs[SIDE_A].count - 1, s->jobs[SIDE_B].count - 1);
    }
    supervisor_open(&s->all, shared, s->jobs);
    s->schedules = allocate(s->jobs->count, sizeof *s->schedules);
    for (size_t place = 0; place < s->jobs->count; place++) {
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            schedule_add_side(&s->schedules[place], side, &s->jobs[side].items[place],
                              shared->benchmark_count, &s->all.facts, first_look);
        }
    }
}

void sides_ask_for(sides *s, const result *row, int64_t repeats) {
    for (size_t place = 0; place < s->jobs->count; place++) {
        schedule_ask_for(&s->schedules[place], row, repeats);
    }
}

static bool is_ok_on(pass *p, choice c) {
    pending_point due;
    pending_open(&due, p, c);
    const bool ok = pass_measure(p, &due, NULL).status == STATUS_OK;
    pending_close(&due);
    return ok;
}

static void take_turns(sides *s, pass *passes, turn *t, size_t first_side) {
    bool both_ok = true;
    t->repeats++;
    for (size_t i = 0; i < SIDE_COUNT && !supervisor_must_stop(&s->all); i++) {
        const size_t side = (first_side + i) % SIDE_COUNT;
        t->choices[side].repeat = t->repeats;
        both_ok &= t->has[side] && is_ok_on(&passes[side], t->choices[side]);
    }
    // No repeat can make up for a failure, nor give a verdict to a point that one side lacks.
    t->wanted = both_ok ? t->wanted : t->repeats;
}

// One more repeat of the points of one device that want it. False if there were none.
static bool repeat_once(sides *s, size_t place, int64_t deadline_ns) {
    size_t count = 0;
    turn **const turns = schedule_next_repeat(&s->schedules[place], &count);
    if (count > 0) {
        const device_info *const device = &s->jobs[SIDE_A].items[place].device;
        const int lock = s->settings.no_lock ? -1 : take_turn(device, s->asked->quiet);
        pass passes[SIDE_COUNT];
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            pass_open(
                &passes[side], &s->all, &s->jobs[side].items[place],
                (pass_terms){.label = LABELS[side], .environment = &s->asked->environments[side]});
        }
        for (size_t i = 0; i < count && !supervisor_must_stop(&s->all) && os_now_ns() < deadline_ns;
             i++) {
            // Side a opens the file, which makes it the baseline there, and a kernel's reference.
            const bool opens = i == 0 && turns[i]->repeats == 0;
            take_turns(s, passes, turns[i], opens ? SIDE_A : os_random() % SIDE_COUNT);
        }
        for (size_t side = 0; side < SIDE_COUNT; side++) {
            pass_close(&passes[side]);
        }
        os_close(lock);
    }
    free(turns);
    return count > 0;
}

bool sides_measure(sides *s, int64_t deadline_ns) {
    int64_t rows = 0;
    for (size_t place = 0; place < s->jobs->count; place++) {
        rows += SIDE_COUNT * schedule_repeats_left(&s->schedules[place]);
    }
    fseek(s->settings.results, 0, SEEK_END);
    s->all.progress = progress_for(rows);
    for (bool any = true; any;) {
        any = false;
        for (size_t place = 0; place < s->jobs->count; place++) {
            if (supervisor_must_stop(&s->all) || s->all.view_error || os_now_ns() >= deadline_ns) {
                return false;
            }
            any |= repeat_once(s, place, deadline_ns);
        }
    }
    return rows > 0;
}

FILE *sides_rows(const sides *s) {
    return s->settings.results;
}

bool sides_close(sides *s) {
    const bool kept = supervisor_close(&s->all) != EXIT_UNAVAILABLE;
    for (size_t place = 0; place < s->jobs->count; place++) {
        schedule_free(&s->schedules[place]);
    }
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        jobs_free(&s->jobs[side], &s->settings);
    }
    settings_free(&s->settings);
    free(s->schedules);
    free(s);
    return kept;
}
