// Property: random rows, written by clsweep or saved by an imitation spreadsheet, read back equal.
// Each case has its own seed, which a failure prints.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <csv.h>
#include <inttypes.h>
#include <string.h>

#include "formats/reader.h"
#include "formats/writer.h"
#include "record/figure.h"

enum { CASES = 400, ROWS = 12 };

static uint64_t random_state;

static size_t below(size_t limit) {
    random_state++;
    return (size_t)(hash_bytes(0, &random_state, sizeof random_state) * 0x9e3779b97f4a7c15 >> 20) %
           limit;
}

typedef struct {
    result rows[ROWS];
    string_list strings;
    size_t visited;
    uint64_t seed;
} sample;

static const char *random_text(sample *s) {
    static const char *const PIECES[] = {"a",  "status", "ok", " ",   ",",    ";",      "\t",
                                         "\"", "'",      "\n", "=",   "-",    "\u00fc", "\u4e16",
                                         "`",  "\\",     "%",  "1.5", "sep=", "@"};
    text value = {0};
    for (size_t count = below(5); count > 0; count--) {
        text_add(&value, PIECES[below(COUNT_OF(PIECES))]);
    }
    string_list_add(&s->strings, text_string(&value));
    text_free(&value);
    return s->strings.items[s->strings.count - 1];
}

static int64_t random_count(void) {
    const int64_t count = (int64_t)below((size_t)1 << below(42));
    return below(8) == 0 ? ABSENT : below(4) == 0 ? count % 1000 * 1000 : count;
}

static void fill_row(sample *s, result *row) {
    *row = result_empty();
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        void *const member = (char *)row + COLUMNS[i].offset;
        if (COLUMNS[i].kind == CELL_TEXT) {
            *(const char **)member = random_text(s);
        } else if (COLUMNS[i].kind != CELL_STATUS && COLUMNS[i].kind != CELL_RATE) {
            *(int64_t *)member = random_count();
        }
    }
    row->status = (row_status)below(STATUS_COUNT);
    row->schema = RESULT_SCHEMA;
    row->bytes = 4 * KIB << below(20);
    if (row->bytes_moved > 0 && row->median_ns > 0) {
        row->gb_per_s = (double)row->bytes_moved / (double)row->median_ns;
    }
    const figure_unit unit = row->bytes_moved > 0 ? (figure_unit)below(UNIT_COUNT) : UNIT_NS;
    figure_put(row, figure_derived(row, unit));
}

typedef struct {
    char separator, decimal_mark;
    const char *grouping, *line_end;
    size_t order[COLUMN_COUNT];
} spreadsheet;

static spreadsheet random_spreadsheet(void) {
    spreadsheet sheet = {.separator = ",;\t"[below(3)]};
    sheet.decimal_mark = ".,"[below(2)];
    const char *const groupings[] = {"", sheet.decimal_mark == '.' ? "," : ".", "\u202f", "'"};
    sheet.grouping = groupings[below(COUNT_OF(groupings))];
    sheet.line_end = below(2) ? "\n" : "\r\n";
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        const size_t other = below(i + 1);
        sheet.order[i] = sheet.order[other];
        sheet.order[other] = i;
    }
    return sheet;
}

// Respells the number that clsweep wrote, dropping trailing zeroes as spreadsheets do.
static void respell_number(text *out, const spreadsheet *sheet, cell value) {
    text plain = {0};
    cells_add_csv(&plain, &value, 1, CSV_COMMAS);
    const size_t whole = strcspn(plain.bytes, ".\n");
    for (size_t i = 0; i < whole; i++) {
        text_printf(out, "%s%c", i > 0 && (whole - i) % 3 == 0 ? sheet->grouping : "",
                    plain.bytes[i]);
    }
    size_t end = plain.length - 1;
    while (end > whole && strchr("0.", plain.bytes[end - 1])) {
        end--;
    }
    if (end > whole) {
        text_printf(out, "%c%.*s", sheet->decimal_mark, (int)(end - whole - 1),
                    plain.bytes + whole + 1);
    }
    text_free(&plain);
}

// A header when `row` is NULL.
static void save_line(text *out, const spreadsheet *sheet, const result *row) {
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        const column *const which = &COLUMNS[sheet->order[i]];
        const cell value = row ? result_cell(row, which) : text_cell(which->name);
        text field = {0};
        if (value.kind == CELL_TEXT) {
            text_printf(&field, "%s%s", needs_apostrophe(value.string) ? "'" : "", value.string);
        } else {
            respell_number(&field, sheet, value);
        }
        const size_t length = csv_write(NULL, 0, text_string(&field), field.length);
        csv_write(text_extend(out, length), length, text_string(&field), field.length);
        text_add_bytes(out, &sheet->separator, 1);
        text_free(&field);
    }
    text_printf(out, "mine%s%s", sheet->line_end, below(4) == 0 ? sheet->line_end : "");
}

static void compare_row(const result *row, void *context) {
    sample *const s = context;
    assert_in_range(s->visited, 0, ROWS - 1);
    text expected = {0};
    text found = {0};
    result_add_row(&expected, &s->rows[s->visited++], CSV_COMMAS);
    result_add_row(&found, row, CSV_COMMAS);
    if (strcmp(expected.bytes, found.bytes) != 0) {
        fail_msg("seed %" PRIu64 "\nexpected %sfound    %s", s->seed, expected.bytes, found.bytes);
    }
    text_free(&expected);
    text_free(&found);
}

static void check_cases(void (*save)(text *file, const result *rows)) {
    for (uint64_t seed = 1; seed <= CASES; seed++) {
        random_state = seed << 32;
        sample s = {.seed = seed};
        for (size_t i = 0; i < ROWS; i++) {
            fill_row(&s, &s.rows[i]);
        }
        text file = {0};
        text problem = {0};
        save(&file, s.rows);
        FILE *const stream = fmemopen(file.bytes, file.length, "r");
        const read_request request = {"", compare_row, .context = &s};
        if (!results_read_stream(stream, "file", &request, &problem)) {
            fail_msg("seed %" PRIu64 ": %s", seed, problem.bytes);
        }
        assert_int_equal(s.visited, ROWS);
        fclose(stream);
        text_free(&file);
        string_list_free(&s.strings);
    }
}

static void save_as_clsweep(text *file, const result *rows) {
    const csv_dialect dialect = below(2) ? CSV_COMMAS : CSV_SEMICOLONS;
    result_add_header(file, dialect);
    for (size_t i = 0; i < ROWS; i++) {
        result_add_row(file, &rows[i], dialect);
    }
}

static void save_as_joined_spreadsheets(text *file, const result *rows) {
    spreadsheet sheet;
    for (size_t i = 0; i < ROWS; i++) {
        if (i == 0 || below(5) == 0) {
            sheet = random_spreadsheet();
            text_add(file, below(2) ? "\xef\xbb\xbf" : "");
            save_line(file, &sheet, NULL);
        }
        save_line(file, &sheet, &rows[i]);
    }
}

static void own_files_read_back(void **state) {
    (void)state;
    check_cases(save_as_clsweep);
}

static void spreadsheet_files_read_back(void **state) {
    (void)state;
    check_cases(save_as_joined_spreadsheets);
}

int main(void) {
    program_start("round_trip_test");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(own_files_read_back),
        cmocka_unit_test(spreadsheet_files_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
