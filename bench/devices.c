// clsweep-devices: every OpenCL device, with the limits that matter to a sweep.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "options/settings.h"
#include "os/os.h"

typedef struct {
    const char *name;
    const char *heading; // in the table, which leaves out columns that have none
    cell value;
} property;

enum { PROPERTY_COUNT = 22 };

static void describe(const device_info *d, property out[PROPERTY_COUNT]) {
    const char *const svm = d->traits & TRAIT_SVM_FINE     ? "fine"
                            : d->traits & TRAIT_SVM_COARSE ? "coarse"
                                                           : "none";
    const property all[PROPERTY_COUNT] = {
        {"device_index", "index", count_cell(CELL_COUNT, d->index)},
        {"device_type", "type", text_cell(DEVICE_TYPE_NAMES[d->type])},
        {"compute_units", "units", count_cell(CELL_COUNT, d->compute_units)},
        {"clock_mhz", NULL, count_cell(CELL_COUNT, d->clock_mhz > 0 ? d->clock_mhz : ABSENT)},
        {"memory_bytes", "memory", count_cell(CELL_BYTES, d->memory_bytes)},
        {"max_buffer_bytes", "max buffer", count_cell(CELL_BYTES, d->max_buffer_bytes)},
        {"cache_bytes", NULL, count_cell(CELL_BYTES, d->cache_bytes > 0 ? d->cache_bytes : ABSENT)},
        {"local_memory_bytes", NULL, count_cell(CELL_BYTES, d->local_memory_bytes)},
        {"large_bytes", "large", count_cell(CELL_BYTES, device_large_bytes(d, false))},
        {"max_local_size", "max local", count_cell(CELL_COUNT, d->max_local)},
        {"max_local_x", NULL, count_cell(CELL_COUNT, d->max_local_per_dimension[0])},
        {"max_local_y", NULL, count_cell(CELL_COUNT, d->max_local_per_dimension[1])},
        {"max_local_z", NULL, count_cell(CELL_COUNT, d->max_local_per_dimension[2])},
        {"svm", "svm", text_cell(svm)},
        {"device_bus", NULL, text_cell(d->bus)},
        {"device", "device", text_cell(d->name)},
        {"platform", NULL, text_cell(d->platform)},
        {"driver", "driver", text_cell(d->driver)},
        {"opencl", NULL, text_cell(d->opencl)},
        {"model", NULL, text_cell(d->model)},
        {"device_part", NULL, count_cell(CELL_COUNT, d->part)},
        {"platform_device", NULL, count_cell(CELL_COUNT, d->slot)}, // its place on its platform
    };
    memcpy(out, all, sizeof all);
}

static size_t find_property(const property *all, const char *name) {
    text names = {0};
    for (size_t i = 0; i < PROPERTY_COUNT; i++) {
        text_join(&names, " ", all[i].name);
    }
    const int index = choice_index(text_string(&names), name);
    if (index < 0) {
        die(EXIT_BAD_INPUT, "--columns takes any of: %s, not '%s'", text_string(&names), name);
    }
    text_free(&names);
    return (size_t)index;
}

static bool print(const device_list *devices, const sheet_style *style, FILE *stream) {
    property all[PROPERTY_COUNT];
    describe(&devices->items[0], all);
    const bool compact = style->columns.count == 0 && sheet_is_table(style, stream);
    const size_t most = style->columns.count > 0 ? style->columns.count : PROPERTY_COUNT;
    size_t *const shown = allocate(most, sizeof *shown);
    sheet_column *const columns = allocate(most, sizeof *columns);
    cell *const cells = allocate(most, sizeof *cells);
    size_t count = 0;
    for (size_t i = 0; i < most; i++) {
        shown[count] = style->columns.count > 0 ? find_property(all, style->columns.items[i]) : i;
        columns[count].heading = compact ? all[i].heading : all[shown[count]].name;
        count += columns[count].heading != NULL;
    }
    sheet *const out = sheet_open(stream, style, columns, count);
    for (size_t d = 0; d < devices->count; d++) {
        describe(&devices->items[d], all);
        for (size_t i = 0; i < count; i++) {
            cells[i] = all[shown[i]].value;
        }
        sheet_row(out, cells);
    }
    free(shown);
    free(columns);
    free(cells);
    return sheet_close(out);
}

int main(int argc, char **argv) {
    program_start("clsweep-devices");
    settings s = settings_defaults(argv);
    if (worker_process_begin(&s.request)) {
        worker_process_serve(NULL);
    }
    const option options[] = {
        {"device", 'd', "WHICH", "List only these: an index, gpu, cpu, or part of a name.",
         option_each, &s.devices, .choices = "gpu cpu"},
        SHEET_OPTIONS(&s.style),
        {"timeout", 0, "SECONDS", "Give up on a driver that does not answer. Default: 60.",
         option_seconds, &s.timeout_ns, .least = 1},
        {0},
    };
    const command_line command = {
        .name = "clsweep-devices",
        .summary = CLSWEEP_SUMMARY,
        .examples =
            (const char *const[]){"clsweep-devices", "The indices that -d takes.",
                                  "clsweep-devices -d gpu --columns max_local_size --no-header",
                                  "One limit, for a script.", NULL},
        .description =
            "The CSV has more columns than the table. `large` is the size of default sweeps.",
        .groups = (const option_group[]){{"Options", options}, {0}},
    };
    command_line_parse(&command, argc, argv);
    FILE *const results = os_take_stdout();
    if (s.devices.count == 0) {
        string_list_add(&s.devices, ""); // all of them, whatever $CLSWEEP_DEVICE says
    }
    const device_list devices = settings_devices(&s, NULL);
    if (!print(&devices, &s.style, results)) {
        die(EXIT_UNAVAILABLE, "cannot write standard output: %s", strerror(errno));
    }
    free(devices.items);
    settings_free(&s);
    fclose(results);
    return EXIT_OK;
}
