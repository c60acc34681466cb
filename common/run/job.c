#include "run/job.h"

#include <inttypes.h>
#include <stdlib.h>

static bool needs_a_device(const settings *s) {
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

static void keep_one_device(device_list *devices) {
    for (size_t i = devices->count; i-- > 0;) {
        if (devices->items[i].type == DEVICE_GPU) {
            devices->items[0] = devices->items[i];
        }
    }
    devices->count = 1;
}

static void lay_out(job *j, const settings *s, int64_t large_bytes) {
    for (size_t b = 0; b < s->benchmark_count; b++) {
        j->sweeps[b] = sweep_make(s->benchmarks[b], &s->request, &j->device, large_bytes);
        j->points = saturating_sum(j->points, j->sweeps[b].count);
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

job_list jobs_make(settings *s) {
    device_list devices = needs_a_device(s) ? settings_devices(s) : (device_list){0};
    if (s->benchmarks[0]->holds && devices.count > 0) {
        keep_one_device(&devices);
    }
    job_list jobs = {allocate(devices.count + 1, sizeof(job)), devices.count + 1, 0};
    job *const host = &jobs.items[0];
    host->device = device_for_host();
    // The host covers the sizes of every device, so that each has a figure to be held against.
    int64_t host_large =
        devices.count == 0 ? device_large_bytes(&host->device, s->request.quick) : 0;
    for (size_t i = 0; i < devices.count; i++) {
        job *const j = &jobs.items[i + 1];
        j->device = devices.items[i];
        j->found.host = &host->found;
        const int64_t large = device_large_bytes(&j->device, s->request.quick);
        host_large = MAX(host_large, large);
        lay_out(j, s, large);
    }
    lay_out(host, s, host_large);
    for (size_t i = 0; i < jobs.count; i++) {
        jobs.rows = saturating_sum(jobs.rows, saturating_product(jobs.items[i].points, s->repeats));
    }
    free(devices.items);
    check_size(&jobs);
    return jobs;
}

void jobs_free(job_list *jobs, const settings *s) {
    for (size_t i = 0; i < jobs->count; i++) {
        for (size_t b = 0; b < s->benchmark_count; b++) {
            sweep_free(&jobs->items[i].sweeps[b]);
        }
        findings_free(&jobs->items[i].found);
    }
    free(jobs->items);
}
