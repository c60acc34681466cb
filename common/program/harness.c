#include "program/harness.h"

#include <stdlib.h>

#include "device/turns.h"
#include "os/activity.h"
#include "program/emission.h"
#include "program/listing.h"
#include "run/course.h"
#include "run/searching.h"
#include "sweep/order.h"

void harness_start(settings *s, const benchmark *const *available, int argc, char **argv) {
    *s = settings_defaults(argv);
    const bool is_worker = worker_process_begin(&s->request);
    settings_parse(s, available, argc, argv);
    if (is_worker) {
        worker_process_serve(s->benchmarks);
    }
    s->spare = allocate(1, sizeof *s->spare);
    s->results = os_take_stdout();
    if (!s->results) {
        die(EXIT_UNAVAILABLE, "standard output is closed");
    }
    os_catch_signals();
    activity_allow(!s->quiet);
}

static exit_status measure_all(const settings *s, job_list *jobs,
                               void (*while_kept)(pass *p, const pending_point *kept)) {
    supervisor all;
    supervisor_open(&all, s, jobs);
    for (int64_t repeat = 1; repeat <= s->repeats; repeat++) {
        for (job *j = jobs->items; WITHIN(j, jobs->items, jobs->count); j++) {
            if (j->points == 0 || supervisor_must_stop(&all)) {
                continue;
            }
            const int64_t before_turn = os_now_ns();
            const int turn = s->no_lock ? -1 : take_turn(&j->device, s->quiet);
            all.progress.started_ns += os_now_ns() - before_turn;
            course_run(&all, j,
                       s->search ? searching(&all, j)
                                 : every_point(j->sweeps, s->benchmark_count, repeat),
                       while_kept);
            os_close(turn);
        }
    }
    char *const file = all.files.results.path ? duplicate(all.files.results.path) : NULL;
    const exit_status status = supervisor_close(&all);
    if (os_caught_signal()) {
        summary_print_interruption(s, file);
    }
    free(file);
    return status;
}

int harness_run(settings *s, device_list devices,
                void (*while_kept)(pass *p, const pending_point *kept)) {
    job_list jobs = jobs_make(s, &devices);
    free(devices.items);
    const exit_status status = s->emit_source ? list_sources(s, &jobs)
                               : s->emit_c    ? emit_program(s, &jobs)
                               : s->dry_run   ? list_points(s, &jobs)
                                              : measure_all(s, &jobs, while_kept);
    jobs_free(&jobs, s);
    fclose(s->results);
    settings_free(s);
    if (os_caught_signal()) {
        os_die_of_signal(os_caught_signal()); // so that a shell loop stops too
    }
    return (int)status;
}

int harness_main(const benchmark *const *available, int argc, char **argv) {
    settings s;
    harness_start(&s, available, argc, argv);
    return harness_run(
        &s, settings_need_a_device(&s) ? settings_devices(&s, NULL) : (device_list){0}, NULL);
}
