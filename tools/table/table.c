#include "table/table.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void table_add_headings(table *t, const char *headings) {
    string_list_split(&t->headings, headings, ",");
}

void table_add(table *t, cell value) {
    if (value.kind == CELL_TEXT) {
        value.string = *value.string ? arena_copy(&t->strings, value.string) : "";
    }
    t->cells = room_for_one_more(t->cells, t->cell_count, sizeof *t->cells);
    t->cells[t->cell_count++] = value;
}

void table_take(table *t, text *value) {
    table_add(t, text_cell(text_string(value)));
    text_clear(value);
}

void table_take_figure(table *t, text *value) {
    table_take(t, value);
    t->cells[t->cell_count - 1].is_figure = true;
}

size_t table_rows(const table *t) {
    return t->headings.count > 0 ? t->cell_count / t->headings.count : 0;
}

cell table_cell(const table *t, size_t row, size_t at) {
    return t->cells[row * t->headings.count + at];
}

bool table_is_numeric(const table *t, size_t at) {
    for (size_t row = 0; row < table_rows(t); row++) {
        if (cell_is_numeric(table_cell(t, row, at))) {
            return true;
        }
    }
    return false;
}

static void keep_columns(table *t, const size_t *kept, size_t count) {
    table chosen = {.strings = t->strings};
    for (size_t i = 0; i < count; i++) {
        string_list_add(&chosen.headings, t->headings.items[kept[i]]);
    }
    for (size_t row = 0; row < table_rows(t); row++) {
        for (size_t i = 0; i < count; i++) {
            chosen.cells = room_for_one_more(chosen.cells, chosen.cell_count, sizeof(cell));
            chosen.cells[chosen.cell_count++] = table_cell(t, row, kept[i]);
        }
    }
    string_list_free(&t->headings);
    free(t->cells);
    *t = chosen;
}

void table_drop_empty_columns(table *t) {
    size_t *const kept = allocate(t->headings.count, sizeof *kept);
    size_t count = 0;
    for (size_t at = 0; at < t->headings.count; at++) {
        size_t row = 0;
        while (row < table_rows(t) && cell_is_empty(table_cell(t, row, at))) {
            row++;
        }
        if (row < table_rows(t)) {
            kept[count++] = at;
        }
    }
    keep_columns(t, kept, count);
    free(kept);
}

static size_t column_headed(const table *t, const char *heading) {
    for (size_t at = 0; at < t->headings.count; at++) {
        if (strcasecmp(t->headings.items[at], heading) == 0) {
            return at;
        }
    }
    text known = {0};
    for (size_t at = 0; at < t->headings.count; at++) {
        text_join(&known, ", ", t->headings.items[at]);
    }
    die(EXIT_BAD_INPUT, "there is no column '%s'. The columns are: %s", heading,
        text_string(&known));
}

void table_choose_columns(table *t, const string_list *headings) {
    size_t *const kept = allocate(headings->count, sizeof *kept);
    for (size_t i = 0; i < headings->count; i++) {
        kept[i] = column_headed(t, headings->items[i]);
    }
    keep_columns(t, kept, headings->count);
    free(kept);
}

size_t table_width(const table *t) {
    size_t total = 0;
    text value = {0};
    for (size_t at = 0; at < t->headings.count; at++) {
        size_t width = display_width(t->headings.items[at]);
        for (size_t row = 0; row < table_rows(t); row++) {
            text_clear(&value);
            cell_add_readable(&value, table_cell(t, row, at));
            width = MAX(width, display_width(value.bytes));
        }
        total += width + (at > 0 ? 2 : 0);
    }
    text_free(&value);
    return total;
}

sheet *stdout_sheet_open(const sheet_style *style, const string_list *headings) {
    sheet_column *const columns = allocate(headings->count, sizeof *columns);
    for (size_t i = 0; i < headings->count; i++) {
        columns[i].heading = headings->items[i];
    }
    sheet *const out = sheet_open(stdout, style, columns, headings->count);
    free(columns);
    return out;
}

void stdout_sheet_close(sheet *out) {
    if (!sheet_close(out)) {
        die(EXIT_UNAVAILABLE, "cannot write standard output: %s", strerror(errno));
    }
}

void table_print(const table *t, const sheet_style *style) {
    sheet *const out = stdout_sheet_open(style, &t->headings);
    for (size_t row = 0; row < table_rows(t); row++) {
        sheet_row(out, &t->cells[row * t->headings.count]);
    }
    stdout_sheet_close(out);
}

void table_free(table *t) {
    string_list_free(&t->headings);
    free(t->cells);
    arena_free(&t->strings);
    *t = (table){0};
}
