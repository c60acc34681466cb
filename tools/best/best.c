// clsweep best: the fastest row of each group.
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "dataset/point.h"
#include "dataset/ranking.h"
#include "table/table.h"

// Scripts count on the place of a column, so those of each release follow all earlier ones.
#define EXTRAS_OF_SCHEMA_1 "repeats auto_gb_per_s auto_median_ns auto_ratio"
#define EXTRAS_OF_SCHEMA_2 "auto_figure rank"
#define EXTRA_COLUMNS EXTRAS_OF_SCHEMA_1 " " EXTRAS_OF_SCHEMA_2

static const char *const EXAMPLES[] = {
    "clsweep best gpu.csv",
    "The fastest shape for each benchmark and size, and how far the driver's own choice is behind.",
    "local=$(clsweep best sweep.csv --columns local --no-header)",
    "Pick a work-group shape in a script: 64, 8x8, or auto if the driver's choice won.",
    "clsweep best tuning.csv --top 5 --where 'local_size<=256'",
    "The five fastest points with small work-groups.",
    "cc $(clsweep best tuning.csv --format defines) -c host.c",
    "Build with the winner's macros.",
    "clsweep best gpu.csv --where benchmark=memset --by variant,vector_width",
    "The fastest store kernel of each layout and width.",
    NULL,
};

// `row` is the winner's, pooled.
static cell winner_field(const winner *w, const result *row, const char *name, text *storage) {
    const result none = {.gb_per_s = NAN, .median_ns = ABSENT, .figure = NAN};
    const result *const automatic = w->automatic ? &w->automatic->row : &none;
    const cell extras[] = {
        count_cell(CELL_COUNT, (int64_t)w->best->repeats),
        rate_cell(automatic->gb_per_s),
        count_cell(CELL_NS, automatic->median_ns),
        rate_cell(winner_auto_ratio(w)),
        rate_cell(automatic->figure),
        count_cell(CELL_COUNT, (int64_t)w->place),
    };
    const int extra = choice_index(EXTRA_COLUMNS, name);
    // A macro called RANK is reached by its exact name.
    return extra >= 0 && !params_find(row->params, name, storage)
               ? extras[extra]
               : result_field(row, name, storage);
}

static void print_columns(const ranking *r, const sheet_style *style) {
    string_list all = {0};
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        string_list_split(&all, i == SCHEMA_1_COLUMN_COUNT ? EXTRAS_OF_SCHEMA_1 : "", " ");
        string_list_split(&all, i == SCHEMA_2_COLUMN_COUNT ? EXTRAS_OF_SCHEMA_2 : "", " ");
        string_list_add(&all, COLUMNS[i].name);
    }
    const string_list *const names = style->columns.count > 0 ? &style->columns : &all;
    const column **const whole = allocate(names->count, sizeof(const column *));
    for (size_t at = 0; names == &all && at < all.count; at++) {
        whole[at] = column_named(all.items[at]);
    }
    sheet *const out = stdout_sheet_open(style, names);
    cell *const cells = allocate(names->count, sizeof *cells);
    text *const storage = allocate(names->count, sizeof *storage);
    for (size_t i = 0; i < r->count; i++) {
        const result row = measurement_row(r->items[i].best);
        for (size_t at = 0; at < names->count; at++) {
            cells[at] = whole[at]
                            ? result_cell(&row, whole[at])
                            : winner_field(&r->items[i], &row, names->items[at], &storage[at]);
        }
        sheet_row(out, cells);
    }
    stdout_sheet_close(out);
    for (size_t at = 0; at < names->count; at++) {
        text_free(&storage[at]);
    }
    free(storage);
    free(cells);
    free(whole);
    string_list_free(&all);
}

// `name` is a column of text.
static bool varies(const winner *winners, size_t count, const char *name) {
    const column *const which = column_named(name);
    for (size_t i = 1; i < count; i++) {
        if (strcmp(result_cell(&winners[i].best->row, which).string,
                   result_cell(&winners[0].best->row, which).string) != 0) {
            return true;
        }
    }
    return false;
}

// The columns that --by names, and those that tell the winners' origins apart.
static string_list leading_columns(const winner *winners, size_t count) {
    string_list names = {0};
    const string_list *const by = winners[0].by;
    for (size_t i = 0; i < by->count; i++) {
        if (choice_index("benchmark variant memory data bytes host device driver label",
                         by->items[i]) < 0) {
            string_list_add(&names, by->items[i]);
        }
    }
    static const char *const ORIGINS[] = {"host", "device", "driver", "label"};
    for (size_t i = 0; i < COUNT_OF(ORIGINS); i++) {
        if (varies(winners, count, ORIGINS[i])) {
            string_list_add(&names, ORIGINS[i]);
        }
    }
    return names;
}

// How many winners from the first are of one benchmark. Under --by they need not be neighbours, so
// all count.
static size_t count_alike(const winner *winners, size_t count) {
    size_t alike = 1;
    while (alike < count &&
           (winners->by->count > 0 ||
            order_benchmarks(&winners[alike].best->row, &winners->best->row) == 0)) {
        alike++;
    }
    return alike;
}

static void print_table(const winner *winners, size_t count, bool ranked,
                        const sheet_style *style) {
    table t = {.headings = leading_columns(winners, count)};
    const size_t leading = t.headings.count;
    table_add_headings(&t, "work,size,rank,best,gap,driver's choice,shape,notes");
    bool memory = false;
    bool data = false;
    text value = {0};
    for (const winner *w = winners, *next_benchmark = winners; WITHIN(w, winners, count); w++) {
        if (w == next_benchmark) {
            const size_t alike = count_alike(w, (size_t)(winners + count - w));
            memory = varies(w, alike, "memory");
            data = varies(w, alike, "data");
            next_benchmark += alike;
        }
        const result *const row = &w->best->row;
        for (size_t i = 0; i < leading; i++) {
            table_add(&t, result_field(row, t.headings.items[i], &value));
        }
        text_clear(&value);
        add_work(&value, row, memory && strcmp(row->memory, "device") != 0, data);
        table_take(&t, &value);
        table_add(&t, count_cell(CELL_BYTES, row->bytes));
        table_add(&t, count_cell(CELL_COUNT, ranked ? (int64_t)w->place : ABSENT));
        add_figure(&value, row);
        table_take_figure(&t, &value);
        add_gap(&value, w, w->place > 1 ? w->best : NULL);
        table_take_figure(&t, &value);
        add_gap(&value, w, w->place == 1 ? w->automatic : NULL);
        table_take_figure(&t, &value);
        add_shape(&value, row);
        table_take(&t, &value);
        table_add(&t, text_cell(row->notes));
    }
    table_drop_empty_columns(&t);
    table_print(&t, style);
    table_free(&t);
    text_free(&value);
}

static void print_device_title(const result *row) {
    text title = {0};
    text line = {0};
    text_add(&title, row->device);
    if (is_host_row(row)) {
        text_add(&title, " (host code)");
    } else if (row->device_index != ABSENT) {
        text_printf(&title, " (device %" PRId64 ")", row->device_index);
    }
    text_printf(&title, "%s%s", *row->host ? " on " : "", row->host);
    text_add_line(&line, text_string(&title));
    puts(text_string(&line));
    text_free(&title);
    text_free(&line);
}

// Each device gets a title and a table, which saves a wide column of names.
static void print_tables(const ranking *r, const sheet_style *style) {
    if (r->items[0].by->count > 0 || style->no_header) {
        print_table(r->items, r->count, r->count > r->groups, style);
        return;
    }
    for (size_t first = 0, end = 0; first < r->count; first = end) {
        const result *const row = &r->items[first].best->row;
        while (end < r->count && order_devices(&r->items[end].best->row, row) == 0) {
            end++;
        }
        fputs(first > 0 ? "\n" : "", stdout);
        print_device_title(row);
        print_table(r->items + first, end - first, r->count > r->groups, style);
    }
}

// Each of a winner's macros, as a compiler takes it.
static void print_defines(const result *row) {
    string_list words = {0};
    string_list lets = {0};
    text line = {0};
    text value = {0};
    params_find(row->params, "let", &value);
    string_list_split(&lets, text_string(&value), ",");
    string_list_split(&words, row->params, " ");
    for (size_t i = 0; i < words.count; i++) {
        char *encoded = words.items[i];
        const char *const label = cut_field(&encoded, "=");
        const char *const name = macro_of_param(label);
        if (name && encoded && string_list_find(&lets, label) == lets.count) {
            text_printf(&line, " -D%s=", name);
            params_decode(&line, encoded, strlen(encoded));
        }
    }
    text_clear(&value);
    text_add_line(&value, text_string(&line));
    puts(text_string(&value));
    string_list_free(&words);
    string_list_free(&lets);
    text_free(&line);
    text_free(&value);
}

// A reference is no setting of the tuned kernel, so the next in line takes its place.
static exit_status show_defines(const dataset *data, const string_list *by, size_t top) {
    const ranking r = rank(data, by, SIZE_MAX);
    size_t printed = 0;
    for (size_t i = 0, places = 0; i < r.count; i++) {
        const result *const row = &r.items[i].best->row;
        places = r.items[i].place == 1 ? 0 : places;
        if (r.items[i].place == 1 && is_reference(row)) {
            complain("the reference, %.100s, is faster than every point that was tuned",
                     row->variant);
        }
        if (problem_hash(row) != 0 && !is_reference(row) && places++ < top) {
            print_defines(row);
            printed++;
        }
    }
    free(r.items);
    if (printed == 0) {
        complain("no point of a kernel of your own is ok, so there are no macros to print");
    }
    return printed > 0 ? EXIT_OK : EXIT_NOTHING_TO_SHOW;
}

typedef struct {
    sheet_style *style;
    bool is_defines;
} format_choice;

static bool option_format_or_defines(const option *self, const char *value, text *problem) {
    format_choice *const out = self->target;
    out->is_defines = choice_index("defines", value) == 0;
    text_add(problem, "defines, ");
    return out->is_defines ||
           option_format(&(option){.target = &out->style->format, .choices = self->choices}, value,
                         problem);
}

static exit_status show(const dataset *data, const string_list *by, size_t top,
                        const sheet_style *style) {
    const ranking r = rank(data, by, top);
    size_t failed = 0;
    for (size_t i = 0; i < data->count; i++) {
        failed += status_is_failure(data->items[i].row.status);
    }
    if (r.count > 0 && style->columns.count == 0 && sheet_is_table(style, stdout)) {
        print_tables(&r, style);
    } else if (r.count > 0) {
        print_columns(&r, style);
    }
    free(r.items);
    if (data->count == 0) {
        complain("there are no rows, so there is no best");
        return EXIT_NOTHING_TO_SHOW;
    }
    if (r.count == 0) {
        complain("no row is ok, so there is no best: of %zu points, %zu failed", data->count,
                 failed);
        return EXIT_NOTHING_TO_SHOW;
    }
    if (failed > 0) {
        complain("%zu of %zu points failed and could not win. `clsweep report` lists them.", failed,
                 data->count);
    }
    if (r.groups > 1 && by->count == 0 && style->columns.count == 1 && style->no_header) {
        complain("these are the winners of %zu groups. For one number, narrow the rows with "
                 "--where, or regroup with --by device.",
                 r.groups);
    }
    if (r.groups_without > 0) {
        complain("left out %zu group%s in which no point is ok", r.groups_without,
                 plural(r.groups_without));
    }
    return EXIT_OK;
}

exit_status best_main(int argc, char **argv) {
    input in = {0};
    sheet_style style = {0};
    string_list by = {0};
    int64_t top = 1;
    format_choice format = {.style = &style};
    const option options[] = {
        {"by", 0, "COLUMNS",
         "One winner for each value of these columns or names from params. Default: each device, "
         "benchmark, variant, memory kind, data kind and size, and each problem of a kernel of "
         "your own.",
         option_words, &by},
        {"top", 0, "N", "The N fastest of each group, best first. Default: 1.", option_count, &top,
         .least = 1, .most = MOST_MEASUREMENTS},
        WHERE_OPTION(&in),
        {"format", 0, "FORMAT",
         "table, csv, csv-semicolon or jsonl; or defines, which prints each winner's macros as "
         "compiler "
         "options. Default: a table on a terminal, else csv.",
         option_format_or_defines, &format, .choices = "table csv csv-semicolon jsonl defines"},
        SHEET_COLUMN_OPTIONS(&style),
        {0},
    };
    const command_line command = {
        .name = "clsweep best",
        .operands = "FILE...",
        .summary = BEST_SUMMARY,
        .examples = EXAMPLES,
        .description =
            "The repeats of a point are pooled by their median, then ranked by figure: the highest "
            "rate, or the shortest time. A point that was skipped, or failed in any repeat, "
            "never wins. A FILE of - is standard input.\n\n"
            "The CSV has every column of a result file and six more: repeats, rank, and "
            "auto_figure, auto_gb_per_s, "
            "auto_median_ns and auto_ratio for the fastest row that left the local size to the "
            "driver. --columns also takes local and global, which give the shapes. The exit status "
            "is 4 when no row is ok.",
        .groups = (const option_group[]){{"Options", options}, {0}},
    };
    input_parse(&in, &command, argc, argv);
    name_check names = {0};
    name_check_add(&names, &by, "");
    name_check_add(&names, &style.columns, EXTRA_COLUMNS);
    dataset data = {0};
    dataset_load(&data, &in,
                 &(pooling){&by, .per_setup = true, .shown = &style.columns, .names = &names});
    const bool known = data.count == 0 || name_check_finish(&names, EXTRA_COLUMNS);
    const exit_status status = !known              ? EXIT_BAD_INPUT
                               : format.is_defines ? show_defines(&data, &by, (size_t)top)
                                                   : show(&data, &by, (size_t)top, &style);
    dataset_free(&data);
    string_list_free(&names.unseen);
    string_list_free(&by);
    string_list_free(&style.columns);
    input_free(&in);
    return status;
}
