#include "record/cell.h"

#include <csv.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/units.h"

cell text_cell(const char *string) {
    return (cell){.kind = CELL_TEXT, .string = string};
}

cell rate_cell(double rate) {
    return (cell){.kind = CELL_RATE, .rate = rate};
}

cell count_cell(cell_kind kind, int64_t count) {
    return (cell){.kind = kind, .count = count};
}

bool cell_is_empty(cell value) {
    switch (value.kind) {
    case CELL_TEXT:
        return !*value.string;
    case CELL_RATE:
        return !isfinite(value.rate);
    default:
        return value.count == ABSENT;
    }
}

bool cell_is_numeric(cell value) {
    return value.kind != CELL_TEXT || value.is_figure;
}

bool needs_apostrophe(const char *string) {
    const char first = string[strspn(string, "' \t\n")];
    return first != '\0' && strchr("=+-@", first);
}

static void add_csv_text(text *out, const char *string) {
    text guarded = {0};
    if (needs_apostrophe(string)) {
        text_printf(&guarded, "'%s", string);
        string = text_string(&guarded);
    }
    const size_t length = strlen(string);
    // Every separator is quoted in both dialects: a spreadsheet may split on any of them.
    if (strpbrk(string, ",;\t\"\r\n") || string[0] == ' ' || string[length - 1] == ' ') {
        const size_t quoted_length = csv_write(NULL, 0, string, length);
        csv_write(text_extend(out, quoted_length), quoted_length, string, length);
    } else {
        text_add_bytes(out, string, length);
    }
    text_free(&guarded);
}

static void add_csv_rate(text *out, double rate, csv_dialect dialect) {
    // Four significant digits or more, and never three decimals: where the point groups thousands,
    // a spreadsheet reads 7.012 as 7012.
    const double rounded_up = rate * 1.00005; // 9.99999 is spelled as 10 is
    const int decimals =
        rounded_up >= 10 || rate <= 0 ? 2 : MAX(4, 3 - (int)floor(log10(rounded_up)));
    text_printf(out, "%.*f", decimals, rate);
    if (dialect == CSV_SEMICOLONS) {
        out->bytes[out->length - (size_t)decimals - 1] = ',';
    }
}

static void add_csv_count(text *out, int64_t count) {
    char digits[24];
    text_add_bytes(out, digits, (size_t)snprintf(digits, sizeof digits, "%" PRId64, count));
}

void cells_add_csv(text *out, const cell *cells, size_t count, csv_dialect dialect) {
    for (size_t i = 0; i < count; i++) {
        if (i > 0) {
            *text_extend(out, 1) = dialect == CSV_SEMICOLONS ? ';' : ',';
        }
        if (cell_is_empty(cells[i])) {
            continue;
        }
        if (cells[i].kind == CELL_TEXT) {
            add_csv_text(out, cells[i].string);
        } else if (cells[i].kind == CELL_RATE) {
            add_csv_rate(out, cells[i].rate, dialect);
        } else {
            add_csv_count(out, cells[i].count);
        }
    }
    text_add(out, "\n");
}

void cell_add_readable(text *out, cell value) {
    if (cell_is_empty(value)) {
        return;
    }
    if (value.kind == CELL_TEXT) {
        text_add_line(out, value.string);
    } else if (value.kind == CELL_RATE) {
        text_add(out, readable_rate(value.rate).s);
    } else if (value.kind == CELL_BYTES) {
        text_add(out, readable_bytes(value.count).s);
    } else if (value.kind == CELL_NS) {
        text_add(out, readable_time(value.count).s);
    } else if (value.kind == CELL_LOCAL && value.count == 0) {
        text_add(out, "auto");
    } else {
        add_csv_count(out, value.count);
    }
}
