#include "formats/writer.h"

#include <csv.h>
#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/records.h"

bool needs_apostrophe(const char *string) {
    const char first = string[strspn(string, "' \t\n")];
    return first != '\0' && strchr("=+-@", first);
}

static void add_csv_text(text *out, const char *string, csv_dialect dialect) {
    text guarded = {0};
    if (needs_apostrophe(string) && (dialect != CSV_FOR_SCRIPTS || strpbrk(string, "=@(|!"))) {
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

static void add_csv_line(text *out, const cell *cells, size_t count, csv_dialect dialect) {
    for (size_t i = 0; i < count; i++) {
        if (i > 0) {
            *text_extend(out, 1) = dialect == CSV_SEMICOLONS ? ';' : ',';
        }
        if (cell_is_empty(cells[i])) {
            continue;
        }
        if (cells[i].kind == CELL_TEXT && dialect == CSV_FOR_SCRIPTS && count == 1) {
            text_add(out, cells[i].string);
        } else if (cells[i].kind == CELL_TEXT) {
            add_csv_text(out, cells[i].string, dialect);
        } else if (cells[i].kind == CELL_RATE) {
            add_csv_rate(out, cells[i].rate, dialect);
        } else {
            add_csv_count(out, cells[i].count);
        }
    }
    text_add(out, "\n");
}

// A line that the reader would refuse has its long cells cut short instead.
void cells_add_csv(text *out, const cell *cells, size_t count, csv_dialect dialect) {
    const size_t start = out->length;
    add_csv_line(out, cells, count, dialect);
    if (out->length - start <= MOST_RECORD_BYTES) {
        return;
    }
    out->length = start;
    const size_t room = MOST_RECORD_BYTES / 4 / count; // quoting may double a cell
    char *const strings = allocate(count, room);
    cell *const shortened = allocate(count, sizeof *shortened);
    for (size_t i = 0; i < count; i++) {
        shortened[i] = cells[i];
        if (cells[i].kind == CELL_TEXT && strlen(cells[i].string) >= room) {
            copy_line(strings + i * room, room, cells[i].string);
            shortened[i].string = strings + i * room;
        }
    }
    add_csv_line(out, shortened, count, dialect);
    free(shortened);
    free(strings);
}

void result_add_header(text *out, csv_dialect dialect) {
    cell cells[COLUMN_COUNT];
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        cells[i] = text_cell(COLUMNS[i].name);
    }
    cells_add_csv(out, cells, COLUMN_COUNT, dialect);
}

void result_add_row(text *out, const result *row, csv_dialect dialect) {
    cell cells[COLUMN_COUNT];
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        cells[i] = result_cell(row, &COLUMNS[i]);
    }
    cells_add_csv(out, cells, COLUMN_COUNT, dialect);
}

static json_t *json_of(cell value, text *scratch) {
    text_clear(scratch);
    if (cell_is_empty(value)) {
        return json_null();
    }
    if (value.kind == CELL_TEXT) {
        text_add_clean(scratch, value.string);
        return json_string(text_string(scratch));
    }
    if (value.kind == CELL_RATE) {
        add_csv_rate(scratch, value.rate, CSV_COMMAS);
        return json_real(strtod(text_string(scratch), NULL));
    }
    return json_integer(value.count);
}

static int add_json_bytes(const char *bytes, size_t length, void *out) {
    text_add_bytes(out, bytes, length);
    return 0;
}

void cells_add_json(text *out, const string_list *names, const cell *cells) {
    json_t *const object = json_object();
    text scratch = {0};
    for (size_t i = 0; i < names->count; i++) {
        json_object_set_new(object, names->items[i], json_of(cells[i], &scratch));
    }
    json_dump_callback(object, add_json_bytes, out, JSON_COMPACT | JSON_REAL_PRECISION(15));
    text_add(out, "\n");
    text_free(&scratch);
    json_decref(object);
}

void warn_if_not_named_csv(const char *path) {
    const char *const dot = strrchr(path, '.');
    const char *const ending = dot ? dot : "";
    if (strcasecmp(ending, ".json") == 0 || strcasecmp(ending, ".jsonl") == 0) {
        complain("%s gets CSV, whatever its name. --format jsonl prints JSON Lines.", path);
    } else if (strcasecmp(ending, ".xlsx") == 0) {
        complain("%s gets CSV, whatever its name. A spreadsheet opens it if it ends in .csv.",
                 path);
    }
}
