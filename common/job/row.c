#include "job/row.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "os/os.h"

static void add_as_line(text *out, void (*describe)(text *)) {
    text raw = {0};
    describe(&raw);
    text_add_line(out, text_string(&raw));
    text_free(&raw);
}

static void name_host(text *out) {
    const char *const chosen = getenv("CLSWEEP_HOST");
    if (chosen && *chosen) {
        text_add(out, chosen);
    } else {
        os_host_name(out);
    }
    // The column must split with `cut`, and the name may become part of a file's.
    for (char *at = out->bytes; (at = strpbrk(at, ",;\"/"));) {
        *at = '_';
    }
}

void row_maker_open(row_maker *maker, const settings *s) {
    *maker = (row_maker){.host_threads = os_processor_count()};
    add_as_line(&maker->host, name_host);
    add_as_line(&maker->os, os_description);
    add_as_line(&maker->cpu, os_cpu_name);
    text_add_clean(&maker->label, s->label ? s->label : "");
    snprintf(maker->run_id, sizeof maker->run_id, "run-%012" PRIx64, os_random() >> 16);
}

void row_maker_close(row_maker *maker) {
    text *const owned[] = {&maker->host,   &maker->label,   &maker->os,   &maker->cpu,
                           &maker->params, &maker->command, &maker->notes};
    for (size_t i = 0; i < COUNT_OF(owned); i++) {
        text_free(owned[i]);
    }
}

// Puts each axis into its column, or else into `params`.
static void describe_point(row_maker *maker, const plan *planned) {
    text_clear(&maker->params);
    for (axis_id id = 0; id < benchmark_axis_count(planned->benchmark); id++) {
        const axis *const a = benchmark_axis(planned->benchmark, id);
        if (planned->p.at[id] == ABSENT || a->values) {
            continue;
        }
        maker->words[id] = axis_spell(a, planned->p.at[id]);
        if (!a->column) {
            params_add(&maker->params, a->name, maker->words[id].s);
            continue;
        }
        void *const member = (char *)&maker->record + column_named(a->column)->offset;
        if (a->words) {
            *(const char **)member = maker->words[id].s;
        } else {
            *(int64_t *)member = planned->p.at[id];
        }
    }
    if (planned->params.length > 0) {
        text_join(&maker->params, " ", text_string(&planned->params));
    }
    maker->record.params = text_string(&maker->params);
}

static int64_t if_known(int64_t number) {
    return number > 0 ? number : ABSENT;
}

static void describe_device(result *row, const device_info *device) {
    row->device_index = device->index;
    row->device = device->name;
    row->device_type = DEVICE_TYPE_NAMES[device->type];
    row->device_bus = device->bus;
    row->platform = device->platform;
    row->driver = device->driver;
    row->opencl = device->opencl;
    row->model = device->model;
    row->device_part = device->part;
    row->compute_units = if_known(device->compute_units);
    row->clock_mhz = if_known(device->clock_mhz);
    row->memory_bytes = device->type == DEVICE_HOST ? ABSENT : if_known(device->memory_bytes);
    row->cache_bytes = if_known(device->cache_bytes);
}

static void describe_run(row_maker *maker, int64_t repeat) {
    const time_t now = time(NULL);
    struct tm utc;
    strftime(maker->started, sizeof maker->started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    result *const row = &maker->record;
    row->repeat = repeat;
    row->started = maker->started;
    row->run_id = maker->run_id;
    row->host = text_string(&maker->host);
    row->label = text_string(&maker->label);
    row->os = text_string(&maker->os);
    row->cpu = text_string(&maker->cpu);
    row->host_threads = maker->host_threads;
    row->tool = "clsweep " CLSWEEP_VERSION;
    row->schema = RESULT_SCHEMA;
}

const result *row_begin(row_maker *maker, const plan *planned, int64_t repeat) {
    result *const row = &maker->record;
    *row = result_empty();
    row->benchmark = planned->benchmark->name;
    const variant *const v = &planned->benchmark->variants[planned->p.variant];
    row->variant = v->name;
    maker->unit = v->unit;
    maker->operations = if_known(planned->operations);
    describe_point(maker, planned);
    text_clear(&maker->command);
    plan_add_command(planned, &maker->command);
    row->command = text_string(&maker->command);
    describe_device(row, planned->device);
    describe_run(maker, repeat);
    return row;
}

const result *row_finish(row_maker *maker, const outcome *measured) {
    result *const row = &maker->record;
    outcome_describe(measured, row, &maker->notes);
    text_add_clean(&maker->command, measured->rerun);
    row->command = text_string(&maker->command);
    if (row->status == STATUS_OK) {
        row->operations = maker->operations;
        figure_put(row, figure_derived(row, maker->unit));
    }
    return row;
}
