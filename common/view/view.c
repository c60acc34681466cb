#include "view/view.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "os/os.h"
#include "sweep/plan.h"

enum { ROOMY_COLUMNS = 100, WIDEST_VALUE = 11 };

// Rows print before the widest is known, so each column has a width to suit its usual values.
static const struct {
    const char *name, *heading;
    int width;
} LAYOUT[] = {
    {"benchmark", "benchmark", -9}, {"variant", "variant", -12},
    {"bytes", "size", 9},           {"global_size", "global", 9},
    {"local_size", "local", 5},     {"unroll", "unroll", 6},
    {"vector_width", "width", 5},   {"pattern_bytes", "pattern", 7},
    {"offset_bytes", "offset", 6},  {"memory", "memory", -14},
    {"data", "data", -8},           {"params", "params", -18},
    {"figure", "figure", 6},        {"unit", "unit", -7},
    {"median_ns", "median", 8},     {"queued_ns", "queued", 8},
    {"repeat", "repeat", 6},        {"status", "status", -7},
    {"device", "device", -32},
};

static void add_shown(view *v, const char *name, shown_kind kind, sheet_column layout) {
    v->shown = reallocate(v->shown, v->count + 1, sizeof *v->shown);
    v->columns = reallocate(v->columns, v->count + 1, sizeof *v->columns);
    v->cells = reallocate(v->cells, v->count + 1, sizeof *v->cells);
    v->shown[v->count] = (struct shown){name, kind, {0}};
    v->columns[v->count++] = layout;
}

static void add_field(view *v, const char *name) {
    const column *const known = column_named(name);
    sheet_column layout = {name, known && known->kind == CELL_TEXT ? -12 : 9};
    for (size_t i = 0; i < COUNT_OF(LAYOUT); i++) {
        if (strcmp(LAYOUT[i].name, name) == 0) {
            layout = (sheet_column){v->sectioned ? LAYOUT[i].heading : name, LAYOUT[i].width};
        }
    }
    const int heading = (int)display_width(layout.heading);
    layout.width = layout.width < 0 ? MIN(layout.width, -heading) : MAX(layout.width, heading);
    add_shown(v, name, SHOW_FIELD, layout);
}

static bool end_sheet(view *v) {
    const bool written = !v->sheet || sheet_close(v->sheet);
    while (v->count > 0) {
        text_free(&v->shown[--v->count].storage);
    }
    string_list_free(&v->param_names);
    v->sheet = NULL;
    return written;
}

// The axis that a benchmark made from its options for this name in `params`, or NULL.
static const axis *listed_axis(const sweep *s, const char *name) {
    for (axis_id id = AXIS_OWN; id < s->axis_count; id++) {
        const axis *const a = benchmark_axis(s->benchmark, id);
        if (a->values && strcmp(a->name, name) == 0) {
            return a;
        }
    }
    return NULL;
}

static bool is_shape(const char *name) {
    return strcmp(name, "global") == 0 || strcmp(name, "local") == 0;
}

// A column for the shapes, and for each macro that varies.
static void add_params(view *v, const sweep *s, const result *first) {
    string_list_split(&v->param_names, first->params, " ");
    for (size_t i = 0; i < v->param_names.count; i++) {
        char *const name = v->param_names.items[i];
        const size_t name_length = strcspn(name, "=");
        size_t width = MAX(name_length, strlen(name) - name_length - 1);
        name[name_length] = '\0';
        const axis *const a = listed_axis(s, name);
        if (!a || (a->values->count == 1 && !is_shape(name))) {
            continue;
        }
        for (size_t k = 0; k < a->values->count; k++) {
            width = MAX(width, MIN(strlen(a->values->items[k]), WIDEST_VALUE));
        }
        // Later cases may go on with this table.
        width =
            v->settings->benchmark_count > 1 && is_shape(name) ? MAX(width, WIDEST_VALUE) : width;
        add_shown(v, name, SHOW_FIELD, (sheet_column){name, (int)width});
    }
}

// Shapes that only follow the macros give way, so that a line leaves room for a note.
static void fit_shapes(view *v, const sweep *s, int room) {
    enum { GAP = 2, NOTE_COLUMNS = 10 };
    int width = NOTE_COLUMNS;
    for (size_t i = 0; i < v->count; i++) {
        width += abs(v->columns[i].width) + GAP;
    }
    size_t kept = 0;
    for (size_t i = 0; i < v->count; i++) {
        const axis *const a = v->shown[i].name ? listed_axis(s, v->shown[i].name) : NULL;
        if (width > room && a && a->values->count == 1) {
            width -= v->columns[i].width + GAP;
        } else {
            v->shown[kept] = v->shown[i];
            v->columns[kept++] = v->columns[i];
        }
    }
    v->count = kept;
}

static bool varies_a_macro(const sweep *s) {
    bool varies = false;
    for (axis_id id = AXIS_OWN; id < s->axis_count; id++) {
        const axis *const a = benchmark_axis(s->benchmark, id);
        varies |= a->values->count > 1 && !is_shape(a->name);
    }
    return varies;
}

// Cases share a table for as long as they have the same columns.
static bool goes_on_with(const sweep *earlier, const sweep *s) {
    return earlier == s || (earlier && s->benchmark->tuning && earlier->device == s->device &&
                            earlier->benchmark->variants->unit == s->benchmark->variants->unit &&
                            !varies_a_macro(earlier) && !varies_a_macro(s));
}

static bool sweep_has_axis(const sweep *s, axis_id id) {
    bool found = false;
    for (size_t i = 0; i < s->preset_count; i++) {
        found |= variant_has_axis(s->benchmark, s->presets[i].p.variant, id);
    }
    return found;
}

// Whether the axis tells this sweep's rows apart, or is part of the shape of their work.
static bool is_shown(const sweep *s, axis_id id, bool narrow) {
    if (narrow && id == AXIS_GLOBAL && s->benchmark->any_two_fix_the_third &&
        !list_count(&s->given[id])) {
        return false; // it follows from the others
    }
    const bool always = id >= AXIS_OWN ? !benchmark_axis(s->benchmark, id)->words
                                       : AXES[id].column && (SHAPE_AXES & HAS(id));
    return sweep_has_axis(s, id) && (always || sweep_varies(s, id));
}

static void add_axes(view *v, const sweep *s, const result *first, bool narrow) {
    int variant_width = (int)strlen("variant");
    for (size_t i = 0; i < s->preset_count; i++) {
        const char *const name = s->benchmark->variants[s->presets[i].p.variant].name;
        variant_width = MAX(variant_width, (int)strlen(name));
    }
    for (size_t b = 0; s->benchmark->tuning && b < v->settings->benchmark_count; b++) {
        for (const variant *one = v->settings->benchmarks[b]->variants; one->name; one++) {
            variant_width = MAX(variant_width, (int)display_width(one->name));
        }
    }
    add_shown(v, "variant", SHOW_FIELD, (sheet_column){"variant", -variant_width});
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        for (axis_id id = 0; id < AXIS_OWN; id++) {
            if (AXES[id].column && strcmp(AXES[id].column, COLUMNS[i].name) == 0 &&
                is_shown(s, id, narrow)) {
                add_field(v, AXES[id].column);
            }
        }
    }
    for (axis_id id = 0; id < s->axis_count; id++) {
        const axis *const a = benchmark_axis(s->benchmark, id);
        if (a->values) {
            add_params(v, s, first);
            return;
        }
        if (!a->column && is_shown(s, id, narrow)) {
            add_shown(v, a->name, SHOW_FIELD, (sheet_column){a->name, -11});
        }
    }
}

static void add_figure(view *v, const sweep *s) {
    const variant *const variants = s->benchmark->variants;
    const figure_unit unit = variants[s->presets->p.variant].unit;
    bool mixed = false;
    for (size_t i = 0; i < s->preset_count; i++) {
        mixed |= variants[s->presets[i].p.variant].unit != unit;
    }
    if (mixed) {
        add_field(v, "figure");
        add_field(v, "unit");
    } else if (unit == UNIT_NS && !sweep_has_axis(s, AXIS_SIZE)) {
        add_field(v, "queued_ns"); // the figure is the median, which comes next
    } else {
        const char *const name = UNIT_NAMES[unit];
        add_shown(v, name, SHOW_FIGURE, (sheet_column){name, MAX(6, (int)strlen(name))});
    }
}

static void begin_section(view *v, const sweep *s, const result *first) {
    const bool follows = v->sheet != NULL;
    end_sheet(v);
    v->section = s;
    if (!v->settings->style.no_header) {
        fprintf(v->stream, "%s%s on %s", follows ? "\n" : "", first->benchmark, first->device);
        if (first->device_index != ABSENT) {
            fprintf(v->stream, " (device %" PRId64 ")", first->device_index);
        }
        if (v->settings->search && first->repeat > 1) {
            fputs(", the leaders again", v->stream);
        } else if (v->settings->repeats > 1) {
            fprintf(v->stream, ", repeat %" PRId64, first->repeat);
        }
        fputc('\n', v->stream);
    }
    const int room = os_terminal_columns(v->stream);
    const bool narrow = room > 0 && room < ROOMY_COLUMNS;
    add_axes(v, s, first, narrow);
    if (!v->settings->dry_run) {
        add_figure(v, s);
        add_field(v, "median_ns");
        if (!narrow) {
            add_shown(v, NULL, SHOW_SPREAD, (sheet_column){"+-", 5});
        }
    }
    fit_shapes(v, s, room > 0 ? room : ROOMY_COLUMNS);
    add_shown(v, NULL, SHOW_REMARK, (sheet_column){"notes", -5});
    v->sheet = sheet_open(v->stream, &v->settings->style, v->columns, v->count);
}

static bool is_param(const job_list *jobs, size_t benchmark_count, const char *name) {
    bool found = *name && params_own_length(name) == 0; // only the run will tell
    for (size_t i = 0; i < jobs->count * benchmark_count; i++) {
        const sweep *const s = &jobs->items[i / benchmark_count].sweeps[i % benchmark_count];
        for (axis_id id = 0; id < s->axis_count; id++) {
            found |= strcmp(benchmark_axis(s->benchmark, id)->name, name) == 0 &&
                     !benchmark_axis(s->benchmark, id)->column;
        }
        if (s->count > 0) {
            plan first = plan_make(s, 0);
            text value = {0};
            result row = result_empty();
            row.params = text_string(&first.params);
            found |= !cell_is_empty(result_field(&row, name, &value));
            text_free(&value);
            plan_free(&first);
        }
    }
    return found;
}

static _Noreturn void refuse_column(const char *name) {
    text names = {0};
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        text_join(&names, " ", COLUMNS[i].name);
    }
    die(EXIT_BAD_INPUT, "--columns takes names from params or any of: %s, not '%s'",
        text_string(&names), name);
}

void view_open(view *v, const settings *s, const job_list *jobs) {
    const string_list *const chosen = &s->style.columns;
    *v = (view){.stream = s->results, .settings = s};
    v->sectioned = chosen->count == 0 && sheet_is_table(&s->style, s->results);
    v->is_hidden = v->sectioned && s->style.format == FORMAT_DEFAULT && s->is_overview &&
                   !s->quiet && !s->dry_run && os_terminal_columns(stderr) > 0;
    if (v->sectioned) {
        return;
    }
    for (size_t i = 0; i < chosen->count; i++) {
        if (!every_row_has_field(chosen->items[i]) &&
            !is_param(jobs, s->benchmark_count, chosen->items[i])) {
            refuse_column(chosen->items[i]);
        }
        add_field(v, chosen->items[i]);
    }
    for (size_t i = 0; chosen->count == 0 && i < COLUMN_COUNT; i++) {
        // A listing is no result file: it has the point and how to run it, and no status.
        const size_t offset = COLUMNS[i].offset;
        if (!s->dry_run || offset < offsetof(result, status) ||
            offset >= offsetof(result, detail)) {
            add_field(v, COLUMNS[i].name);
        }
    }
}

static cell cell_for(struct shown *shown, const result *row, bool measured) {
    text *const storage = &shown->storage;
    if (shown->kind == SHOW_FIELD) {
        const bool unknown = !measured && !*row->detail && strcmp(shown->name, "status") == 0;
        return unknown ? text_cell("") : result_field(row, shown->name, storage);
    }
    if (shown->kind == SHOW_FIGURE) {
        return strcmp(row->unit, shown->name) == 0 ? rate_cell(row->figure) : text_cell("");
    }
    text_clear(storage);
    if (shown->kind == SHOW_SPREAD && row->ci_low_ns != ABSENT) {
        const double percent =
            50 * (double)(row->ci_high_ns - row->ci_low_ns) / (double)row->median_ns;
        text_printf(storage, "%.*f%%", percent < 9.95 ? 1 : 0, percent);
    } else if (shown->kind == SHOW_REMARK && *row->detail) {
        text_printf(storage, "%s: %s", STATUS_NAMES[row->status], row->detail);
    } else if (shown->kind == SHOW_REMARK) {
        text_add(storage, row->notes);
    }
    return text_cell(text_string(storage));
}

// The header waits for the first row or the end, so that a refusal leaves standard output empty.
static void begin_whole(view *v) {
    if (!v->sectioned && !v->sheet) {
        v->sheet = sheet_open(v->stream, &v->settings->style, v->columns, v->count);
    }
}

bool view_row(view *v, const sweep *from, const result *row) {
    if (v->is_hidden) {
        return true;
    }
    const int64_t repeat = v->settings->search ? MIN(row->repeat, 2) : row->repeat;
    if (v->sectioned && (!goes_on_with(v->section, from) || repeat != v->repeat)) {
        begin_section(v, from, row);
    }
    v->repeat = repeat;
    begin_whole(v);
    for (size_t i = 0; i < v->count; i++) {
        v->cells[i] = cell_for(&v->shown[i], row, !v->settings->dry_run);
    }
    sheet_row(v->sheet, v->cells);
    return (v->settings->dry_run || fflush(v->stream) == 0) && !ferror(v->stream);
}

bool view_close(view *v) {
    begin_whole(v);
    const bool written = end_sheet(v);
    free(v->shown);
    free(v->columns);
    free(v->cells);
    return written;
}
