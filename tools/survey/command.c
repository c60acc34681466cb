// clsweep summary: what each device can do, on one screen.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "compare/steps.h"
#include "survey/survey.h"
#include "table/table.h"

#define EXTRA_COLUMNS "line"
#define USUAL_COLUMNS                                                                              \
    "device line figure unit detail benchmark variant bytes host device_index driver label "       \
    "command"

enum { DEVICES_AT_ONCE = 60 }; // bounds the memory that a fleet takes

static const char *const EXAMPLES[] = {
    "clsweep summary gpu.csv",
    "Arithmetic, memory, caches, latency and transfers of one device.",
    "clsweep summary gpu.csv cpu.csv",
    "Several devices side by side.",
    "clsweep summary gpu.csv cpu.csv --wide --format csv > both.csv",
    "The same for a spreadsheet.",
    "clsweep summary gpu.csv --columns line,command",
    "The command that measures each figure again.",
    NULL,
};

static void add_rows(table *t, const findings *found) {
    const headlines all = headlines_of(found);
    text value = {0};
    for (const headline *h = all.items; WITHIN(h, all.items, all.count); h++) {
        for (size_t i = 0; i < t->headings.count && h->row->status == STATUS_OK; i++) {
            const char *const name = t->headings.items[i];
            text_clear(&value);
            if (choice_index("line", name) == 0) {
                table_add(t, text_cell(h->line->name));
            } else if (choice_index("detail", name) == 0) {
                headline_add_detail(&value, &all, h);
                if (h->line->has_cache_levels && all.caches.count > 0) {
                    text_join(&value, "; ", "caches end at ");
                    cache_levels_add(&value, &all.caches, true);
                }
                table_take(t, &value);
            } else {
                table_add(t, result_field(h->row, name, &value));
            }
        }
    }
    text_free(&value);
}

// A figure of the wide table, or the status of the row that has none.
typedef struct {
    const summary_line *line;
    size_t device;
    figure figure;
    row_status status;
} wide_cell;

typedef struct {
    string_list devices;
    wide_cell *cells;
    size_t count;
} wide_table;

static void add_column(wide_table *w, const char *name, const findings *found) {
    const headlines all = headlines_of(found);
    for (const headline *h = all.items; WITHIN(h, all.items, all.count); h++) {
        w->cells = room_for_one_more(w->cells, w->count, sizeof *w->cells);
        w->cells[w->count++] = (wide_cell){.line = h->line,
                                           .device = w->devices.count,
                                           .figure = figure_of(h->row),
                                           .status = h->row->status};
    }
    string_list_add(&w->devices, name);
}

// Within a line, failures come last, so that its first cell has its unit if any has.
static int by_line(const void *left, const void *right) {
    const wide_cell *const a = left;
    const wide_cell *const b = right;
    const int names = strcmp(a->line->name, b->line->name);
    return a->line->place != b->line->place ? ORDER(a->line->place, b->line->place)
           : names != 0                     ? names
           : a->status != b->status         ? ORDER(a->status, b->status)
                                            : ORDER(a->figure.unit, b->figure.unit);
}

// Figures in another unit get a row of their own.
static bool shares_row(const wide_cell *first, const wide_cell *other) {
    return strcmp(first->line->name, other->line->name) == 0 &&
           (other->status != STATUS_OK || other->figure.unit == first->figure.unit);
}

static void print_wide(wide_table *w, const sheet_style *style) {
    table t = {0};
    table_add_headings(&t, "line,unit");
    for (size_t i = 0; i < w->devices.count; i++) {
        string_list_add(&t.headings, w->devices.items[i]);
    }
    qsort(w->cells, w->count, sizeof *w->cells, by_line);
    for (const wide_cell *first = w->cells, *c = first; c < w->cells + w->count; first = c) {
        table_add(&t, text_cell(first->line->name));
        table_add(&t, text_cell(first->status == STATUS_OK ? UNIT_NAMES[first->figure.unit] : ""));
        const size_t start = t.cell_count;
        for (size_t i = 0; i < w->devices.count; i++) {
            table_add(&t, text_cell(""));
        }
        for (; c < w->cells + w->count && shares_row(first, c); c++) {
            t.cells[start + c->device] = c->status == STATUS_OK
                                             ? rate_cell(c->figure.value)
                                             : text_cell(STATUS_NAMES[c->status]);
        }
    }
    if (style->columns.count > 0) {
        table_choose_columns(&t, &style->columns);
    }
    table_print(&t, style);
    table_free(&t);
}

// These two return how many figures there are.
static size_t show_wide(const comparison *c, const sheet_style *style) {
    wide_table w = {0};
    for (size_t place = 0; place < c->group_count;) {
        survey s = survey_make(c, &place, DEVICES_AT_ONCE);
        for (const surveyed *d = s.devices; WITHIN(d, s.devices, s.count); d++) {
            add_column(&w, c->groups[d->group].name, &d->found);
        }
        survey_free(&s);
    }
    if (w.count > 0) {
        print_wide(&w, style);
    }
    size_t figures = 0;
    for (size_t i = 0; i < w.count; i++) {
        figures += w.cells[i].status == STATUS_OK;
    }
    string_list_free(&w.devices);
    free(w.cells);
    return figures;
}

static size_t show(const comparison *c, const sheet_style *style) {
    const bool for_people = style->columns.count == 0 && sheet_is_table(style, stdout);
    table t = {0};
    text names = {0};
    add_names(&names, &style->columns);
    string_list_split(&t.headings, names.length > 0 ? names.bytes : USUAL_COLUMNS, " ");
    size_t shown = 0;
    for (size_t place = 0; place < c->group_count;) {
        survey s = survey_make(c, &place, DEVICES_AT_ONCE);
        if (for_people) {
            fputs(shown > 0 && s.count_with_lines > 0 ? "\n" : "", stdout);
            if (!screen_print(stdout, s.with_lines, s.count_with_lines)) {
                die(EXIT_UNAVAILABLE, "cannot write standard output: %s", strerror(errno));
            }
        }
        for (size_t i = 0; i < s.count_with_lines; i++) {
            add_rows(&t, s.with_lines[i].found);
        }
        shown += s.count_with_lines;
        survey_free(&s);
    }
    if (!for_people && table_rows(&t) > 0) {
        table_print(&t, style);
    }
    const size_t figures = table_rows(&t);
    table_free(&t);
    text_free(&names);
    return figures;
}

static exit_status summarise(dataset *data, const input *in, bool wide, const sheet_style *style) {
    size_t failed = 0;
    for (measurement *m = data->items; WITHIN(m, data->items, data->count); m++) {
        failed += status_is_failure(m->row.status);
        m->file = 0; // a device's benchmarks may lie in several files
    }
    const compare_settings settings = {0};
    comparison c = {data, in, &settings};
    find_groups(&c);
    const size_t figures = (wide ? show_wide : show)(&c, style);
    comparison_free(&c);
    if (failed > 0) {
        complain("%zu of %zu points failed. `clsweep report` lists them.", failed, data->count);
    }
    if (figures == 0) {
        complain("no row gives a figure of the summary. `clsweep run` measures them all, and "
                 "`clsweep best` ranks any rows.");
    }
    return figures > 0 ? EXIT_OK : EXIT_NOTHING_TO_SHOW;
}

exit_status summary_main(int argc, char **argv) {
    input in = {0};
    sheet_style style = {0};
    bool wide = false;
    const option options[] = {
        {"wide", 0, NULL, "A row for each line and a column for each device, in any format.",
         option_flag, &wide},
        WHERE_OPTION(&in),
        SHEET_OPTIONS(&style),
        {0},
    };
    const command_line command = {
        .name = "clsweep summary",
        .operands = "FILE...",
        .summary = SUMMARY_SUMMARY,
        .examples = EXAMPLES,
        .description =
            "Each line is the best verified point of its kind, with repeats pooled by their "
            "median. "
            "What the files lack is left out. Rows with the same device, driver and label belong "
            "together, whatever file they are in. A FILE of - is standard input.\n\n"
            "The CSV has a row for each device and line, with the figure, its unit and the command "
            "of the row behind it. --columns takes any column of that row. The exit status is 4 "
            "when there is no figure.",
        .groups = (const option_group[]){{"Options", options}, {0}},
    };
    input_parse(&in, &command, argc, argv);
    name_check names = {0};
    const string_list *const shown = wide ? &(const string_list){0} : &style.columns;
    name_check_add(&names, shown, EXTRA_COLUMNS);
    dataset data = {0};
    dataset_load(
        &data, &in,
        &(pooling){
            .per_setup = true, .needed = "notes device_type", .shown = shown, .names = &names});
    const bool known = data.count == 0 || name_check_finish(&names, EXTRA_COLUMNS);
    const exit_status status = known ? summarise(&data, &in, wide, &style) : EXIT_BAD_INPUT;
    dataset_free(&data);
    string_list_free(&names.unseen);
    string_list_free(&style.columns);
    input_free(&in);
    return status;
}
