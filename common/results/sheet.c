#include "results/sheet.h"

#include <stdlib.h>
#include <string.h>

#include "base/os.h"

struct sheet {
    FILE *stream;
    bool table, waits;
    csv_dialect dialect;
    size_t count;
    int *widths;       // negative: aligned left
    string_list cells; // of a table, not yet printed
    text line;
};

bool option_format(const option *self, const char *value, text *problem) {
    const int choice = choice_index(self->choices, value);
    if (choice < 0) {
        text_add(problem, "table, csv or csv-semicolon");
        return false;
    }
    *(sheet_format *)self->target = (sheet_format)(FORMAT_TABLE + choice);
    return true;
}

bool sheet_is_table(const sheet_style *style, FILE *stream) {
    return style->format == FORMAT_DEFAULT ? os_terminal_columns(stream) > 0
                                           : style->format == FORMAT_TABLE;
}

static void print_table_rows(sheet *s) {
    for (size_t first = 0; first < s->cells.count; first += s->count) {
        text_clear(&s->line);
        // A cell that overflows borrows from the padding of the cells after it.
        int column_end = 0;
        int used = 0;
        for (size_t i = 0; i < s->count; i++) {
            const char *const value = s->cells.items[first + i];
            const int width = (int)display_width(value);
            const int gap = i > 0 ? 2 : 0;
            const int column_start = column_end + gap;
            column_end = column_start + abs(s->widths[i]);
            const int start = s->widths[i] < 0 ? column_start : column_end - width;
            if (*value) {
                const int padding = MAX(start - used, used > 0 ? gap : 0);
                text_printf(&s->line, "%*s%s", padding, "", value);
                used += padding + width;
            }
        }
        fprintf(s->stream, "%s\n", text_string(&s->line));
    }
    string_list_free(&s->cells);
}

static void add_table_row(sheet *s, const cell *cells) {
    for (size_t i = 0; i < s->count; i++) {
        text_clear(&s->line);
        cell_add_readable(&s->line, cells[i]);
        string_list_add(&s->cells, text_string(&s->line));
        if (s->waits) {
            const int width = MAX(abs(s->widths[i]), (int)display_width(text_string(&s->line)));
            const bool number = s->widths[i] > 0 || cell_is_numeric(cells[i]);
            s->widths[i] = number ? width : -width;
        }
    }
    if (!s->waits) {
        print_table_rows(s);
    }
}

void sheet_row(sheet *s, const cell *cells) {
    if (s->table) {
        add_table_row(s, cells);
        return;
    }
    text_clear(&s->line);
    cells_add_csv(&s->line, cells, s->count, s->dialect);
    fwrite(s->line.bytes, 1, s->line.length, s->stream);
}

sheet *sheet_open(FILE *stream, const sheet_style *style, const sheet_column *columns,
                  size_t count) {
    sheet *const s = allocate(1, sizeof *s);
    s->stream = stream;
    s->table = sheet_is_table(style, stream);
    s->dialect = style->format == FORMAT_CSV_SEMICOLON ? CSV_SEMICOLONS : CSV_COMMAS;
    s->count = count;
    s->widths = allocate(count, sizeof *s->widths);
    cell *const headings = allocate(count, sizeof *headings);
    for (size_t i = 0; i < count; i++) {
        headings[i] = text_cell(columns[i].heading);
        s->widths[i] = columns[i].width;
        s->waits |= columns[i].width == 0;
    }
    if (!style->no_header) {
        // The byte-order mark belongs to the start of a file, as the header does.
        fputs(s->dialect == CSV_SEMICOLONS ? "\xef\xbb\xbf" : "", stream);
        sheet_row(s, headings);
    }
    free(headings);
    return s;
}

bool sheet_close(sheet *s) {
    print_table_rows(s);
    const bool written = fflush(s->stream) == 0 && !ferror(s->stream);
    text_free(&s->line);
    free(s->widths);
    free(s);
    return written;
}
