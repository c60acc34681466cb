#include "formats/sheet.h"

#include <stdlib.h>
#include <string.h>

#include "formats/records.h"
#include "formats/writer.h"
#include "os/os.h"

struct sheet {
    FILE *stream;
    bool table, waits, wraps;
    csv_dialect dialect;
    size_t count;
    int room, gap;     // the terminal's columns, or 0; spaces between cells
    int *widths;       // negative: aligned left
    string_list cells; // of a table, not yet printed
    string_list keys;  // only for JSON
    text line;
};

bool option_format(const option *self, const char *value, text *problem) {
    const int choice = choice_index(self->choices, value);
    if (choice < 0) {
        text_add(problem, "table, csv, csv-semicolon or jsonl");
        return false;
    }
    *(sheet_format *)self->target = (sheet_format)(FORMAT_TABLE + choice);
    return true;
}

bool sheet_is_table(const sheet_style *style, FILE *stream) {
    return style->format == FORMAT_DEFAULT ? os_terminal_columns(stream) > 0
                                           : style->format == FORMAT_TABLE;
}

static int total_width(const sheet *s) {
    int total = 0;
    for (size_t i = 0; i < s->count; i++) {
        total += abs(s->widths[i]) + (i > 0 ? s->gap : 0);
    }
    return total;
}

static int longest_word(const sheet *s, size_t first) {
    size_t longest = 0;
    for (size_t at = first; at < s->cells.count; at += s->count) {
        for (const char *word = s->cells.items[at]; *word; word += strspn(word, " ")) {
            const size_t length = strcspn(word, " ");
            longest = MAX(longest, length);
            word += length;
        }
    }
    return (int)longest;
}

// Narrows the widest columns of text, whose cells then take several lines. It leaves a table
// alone that would not fit even then.
static void fit_to_terminal(sheet *s) {
    enum { LEAST_WIDTH = 12 };
    int excess = total_width(s) - s->room;
    int *const spare = allocate(s->count, sizeof *spare);
    int all_spare = 0;
    for (size_t i = 0; i < s->count && excess > 0; i++) {
        const int least = longest_word(s, i);
        spare[i] = MAX(0, -s->widths[i] - MAX(least, LEAST_WIDTH));
        all_spare += spare[i];
    }
    s->wraps = excess > 0 && excess <= all_spare;
    for (; s->wraps && excess > 0; excess--) {
        size_t roomiest = 0;
        for (size_t i = 1; i < s->count; i++) {
            roomiest = spare[i] > spare[roomiest] ? i : roomiest;
        }
        spare[roomiest]--;
        s->widths[roomiest]++;
    }
    free(spare);
}

// Prints one line of a row, and leaves in its cells what did not fit. False when nothing is left.
static bool print_line(sheet *s, char **cells) {
    enum { INDENT = 4 };
    bool more = false;
    bool folded = false;
    int used = 0;
    int column_start = 0;
    text_clear(&s->line);
    for (size_t i = 0; i < s->count; i++) {
        char *const value = cells[i];
        const int column_width = abs(s->widths[i]);
        const size_t length =
            s->wraps ? words_that_fit(value, (size_t)column_width) : strlen(value);
        const char *const rest = value + length + (value[length] != '\0');
        value[length] = '\0';
        const int width = (int)display_width(value);
        // Rather than be cut by the terminal's edge, columns go on in a line of their own.
        if (s->room > 0 && column_start > INDENT &&
            column_start + MAX(column_width, width) > s->room) {
            column_start = INDENT;
            folded = true;
        }
        if (*value) {
            text_add(&s->line, folded ? "\n" : "");
            used = folded ? 0 : used;
            folded = false;
            // A cell that overflows borrows from the padding of the cells after it.
            const int start = column_start + (s->widths[i] < 0 ? 0 : column_width - width);
            const int padding = MAX(start - used, used > 0 ? s->gap : 0);
            text_printf(&s->line, "%*s%s", padding, "", value);
            used += padding + width;
        }
        column_start += column_width + s->gap;
        memmove(value, rest, strlen(rest) + 1);
        more |= *value != '\0';
    }
    fprintf(s->stream, "%s\n", text_string(&s->line));
    return more;
}

static void print_table_rows(sheet *s) {
    if (s->waits && s->room > 0) {
        fit_to_terminal(s);
    }
    for (size_t first = 0; first < s->cells.count; first += s->count) {
        while (print_line(s, s->cells.items + first)) {
        }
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
    if (s->keys.count > 0) {
        cells_add_json(&s->line, &s->keys, cells);
    } else {
        cells_add_csv(&s->line, cells, s->count, s->dialect);
    }
    fwrite(s->line.bytes, 1, s->line.length, s->stream);
}

sheet *sheet_open(FILE *stream, const sheet_style *style, const sheet_column *columns,
                  size_t count) {
    sheet *const s = allocate(1, sizeof *s);
    s->stream = stream;
    s->table = sheet_is_table(style, stream);
    const bool for_script =
        style->format == FORMAT_DEFAULT && style->no_header && style->columns.count > 0;
    s->dialect = style->format == FORMAT_CSV_SEMICOLON ? CSV_SEMICOLONS
                 : for_script                          ? CSV_FOR_SCRIPTS
                                                       : CSV_COMMAS;
    s->count = count;
    s->widths = allocate(count, sizeof *s->widths);
    cell *const headings = allocate(count, sizeof *headings);
    for (size_t i = 0; i < count; i++) {
        headings[i] = text_cell(columns[i].heading);
        s->widths[i] = columns[i].width;
        s->waits |= columns[i].width == 0;
        if (style->format == FORMAT_JSONL) {
            string_list_add(&s->keys, columns[i].heading);
        }
    }
    // Columns that were asked for, such as a command, must stay fit to copy.
    s->room = style->columns.count == 0 ? os_terminal_columns(stream) : 0;
    s->gap = 2;
    if (!s->waits && s->room > 0 && total_width(s) > s->room) {
        s->gap = 1;
    }
    if (!style->no_header && style->format != FORMAT_JSONL) {
        // The byte-order mark belongs to the start of a file, as the header does.
        fputs(s->dialect == CSV_SEMICOLONS ? BYTE_ORDER_MARK : "", stream);
        sheet_row(s, headings);
    }
    free(headings);
    return s;
}

bool sheet_close(sheet *s) {
    print_table_rows(s);
    const bool written = fflush(s->stream) == 0 && !ferror(s->stream);
    text_free(&s->line);
    string_list_free(&s->keys);
    free(s->widths);
    free(s);
    return written;
}
