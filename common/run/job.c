#include "run/job.h"

#include <inttypes.h>
#include <stdlib.h>

static void lay_out(job *j, const settings *s, int64_t large_bytes) {
    for (size_t b = 0; b < s->benchmark_count; b++) {
        j->sweeps[b] = sweep_make(s->benchmarks[b], &s->request, &j->device, large_bytes);
        j->points = saturating_sum(j->points, sweep_count_points(&j->sweeps[b]));
    }
}

static void check_size(const job_list *jobs) {
    if (jobs->rows > MOST_POINTS) {
        die(EXIT_BAD_INPUT,
            "this sweep has %s%" PRId64
            " points, over all devices and repeats. The limit is %" PRId64 ": shorten the lists.",
            jobs->rows == INT64_MAX ? "more than " : "", jobs->rows, MOST_POINTS);
    }
}

job_list jobs_make(const settings *s, const device_list *devices) {
    job_list jobs = {allocate(devices->count + 1, sizeof(job)), devices->count + 1, 0};
    job *const host = &jobs.items[0];
    host->device = device_for_host();
    // The host covers the sizes of every device, so that each has a figure to be held against.
    int64_t host_large =
        devices->count == 0 ? device_large_bytes(&host->device, s->request.quick) : 0;
    for (size_t i = 0; i < devices->count; i++) {
        job *const j = &jobs.items[i + 1];
        j->device = devices->items[i];
        j->found.host = &host->found;
        const int64_t large = device_large_bytes(&j->device, s->request.quick);
        host_large = MAX(host_large, large);
        lay_out(j, s, large);
    }
    lay_out(host, s, host_large);
    for (size_t i = 0; i < jobs.count; i++) {
        jobs.rows = saturating_sum(jobs.rows, saturating_product(jobs.items[i].points, s->repeats));
    }
    check_size(&jobs);
    return jobs;
}

void jobs_free(job_list *jobs, const settings *s) {
    for (size_t i = 0; i < jobs->count; i++) {
        for (size_t b = 0; b < s->benchmark_count; b++) {
            sweep_free(&jobs->items[i].sweeps[b]);
        }
        findings_free(&jobs->items[i].found);
        editions_free(&jobs->items[i].judged);
    }
    free(jobs->items);
}
