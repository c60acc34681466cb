#include "job/row.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "os/identity.h"
#include "os/os.h"

static void add_as_line(text *out, void (*describe)(text *)) {
    text raw = {0};
    describe(&raw);
    text_add_line(out, text_string(&raw));
    text_free(&raw);
}

void run_facts_open(run_facts *facts, const settings *s) {
    *facts = (run_facts){.host_threads = os_processor_count()};
    host_add_name(&facts->host_name);
    host_add_pseudonym(&facts->pseudonym);
    const bool is_named = s->output && strstr(s->output, "{host}");
    facts->host = text_string(is_named ? &facts->host_name : &facts->pseudonym);
    add_as_line(&facts->os, os_description);
    add_as_line(&facts->cpu, os_cpu_name);
    snprintf(facts->run_id, sizeof facts->run_id, "run-%012" PRIx64, os_random() >> 16);
}

void run_facts_close(run_facts *facts) {
    text_free(&facts->host_name);
    text_free(&facts->pseudonym);
    text_free(&facts->os);
    text_free(&facts->cpu);
}

// Puts each axis into its column, or else into `params`.
static void describe_point(point_row *self, const plan *planned) {
    for (axis_id id = 0; id < benchmark_axis_count(planned->benchmark); id++) {
        const axis *const a = benchmark_axis(planned->benchmark, id);
        if (planned->p.at[id] == ABSENT || a->values) {
            continue;
        }
        if (!a->column) {
            params_add(&self->params, a->name, axis_spell(a, planned->p.at[id]).s);
            continue;
        }
        void *const member = (char *)&self->record + column_named(a->column)->offset;
        if (a->words) {
            self->words[id] = axis_spell(a, planned->p.at[id]);
            *(const char **)member = self->words[id].s;
        } else {
            *(int64_t *)member = planned->p.at[id];
        }
    }
    if (planned->params.length > 0) {
        text_join(&self->params, " ", text_string(&planned->params));
    }
    self->record.params = text_string(&self->params);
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

static void describe_run(result *row, const run_facts *facts) {
    row->run_id = facts->run_id;
    row->host = facts->host;
    row->os = text_string(&facts->os);
    row->cpu = text_string(&facts->cpu);
    row->host_threads = facts->host_threads;
    row->tool = "clsweep " CLSWEEP_VERSION;
    row->schema = RESULT_SCHEMA;
}

void row_open_bare(point_row *self, const run_facts *facts, const char *label,
                   const device_info *device, int64_t repeat) {
    *self = (point_row){.record = result_empty(), .operations = ABSENT};
    const time_t now = time(NULL);
    struct tm utc;
    strftime(self->started, sizeof self->started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    text_add_clean(&self->label, label ? label : "");
    result *const row = &self->record;
    row->repeat = repeat;
    row->started = self->started;
    row->label = text_string(&self->label);
    describe_device(row, device);
    describe_run(row, facts);
}

void row_open(point_row *self, const run_facts *facts, const char *label, const plan *planned,
              int64_t repeat) {
    const variant *const v = &planned->benchmark->variants[planned->p.variant];
    row_open_bare(self, facts, label, planned->device, repeat);
    self->unit = v->unit;
    self->operations = if_known(planned->operations);
    plan_add_command(planned, &self->command);
    self->record.benchmark = planned->benchmark->name;
    self->record.variant = v->name;
    self->record.command = text_string(&self->command);
    describe_point(self, planned);
    result_hide_home(&self->record, &self->hider);
}

const result *row_finish(point_row *self, const outcome *measured) {
    result *const row = &self->record;
    outcome_describe(measured, row, &self->notes);
    text_add_clean(&self->command, measured->rerun);
    row->command = text_string(&self->command);
    if (row->status == STATUS_OK) {
        if (*measured->found) {
            text_join(&self->params, " ", measured->found);
            row->params = text_string(&self->params);
        }
        row->operations = self->operations;
        figure_put(row, figure_derived(row, self->unit));
    }
    result_hide_home(row, &self->hider);
    return row;
}

void row_close(point_row *self) {
    text_free(&self->label);
    text_free(&self->params);
    text_free(&self->command);
    text_free(&self->notes);
    home_hider_free(&self->hider);
}
