#include "formats/upgrade.h"

#include <inttypes.h>
#include <string.h>

#include "formats/decoder.h"
#include "formats/writer.h"

void upgrade_add_old_header(text *out) {
    for (size_t i = 0; i < SCHEMA_1_COLUMN_COUNT; i++) {
        text_join(out, ",", COLUMNS[i].name);
    }
    text_add(out, "\n");
}

static bool is_own_header(const record *line) {
    bool own = line->count == SCHEMA_1_COLUMN_COUNT || line->count == COLUMN_COUNT;
    for (size_t i = 0; own && i < line->count; i++) {
        own = strcmp(line->fields[i], COLUMNS[i].name) == 0;
    }
    return own;
}

static void add_upgraded_row(text *out, const record *source, const result *row) {
    cell cells[COLUMN_COUNT];
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        // A number that was there keeps its very spelling.
        const bool spelled =
            COLUMNS[i].kind != CELL_TEXT && i < source->count && *source->fields[i];
        cells[i] = spelled ? text_cell(source->fields[i]) : result_cell(row, &COLUMNS[i]);
    }
    cells_add_csv(out, cells, COLUMN_COUNT, CSV_COMMAS);
}

bool upgrade_results(FILE *old, FILE *upgraded, text *cause) {
    text line = {0};
    text problem = {0};
    decoder rows = {0};
    record_source *const source = records_open(old, &problem);
    result_add_header(&line, CSV_COMMAS);
    for (const record *next = NULL; problem.length == 0 && (next = records_next(source, ','));
         text_clear(&line)) {
        result row;
        if (is_own_header(next)) {
            decoder_start(&rows, next, ',', "", &problem);
        } else if (next->count > 0 && decoder_row(&rows, next, &row, &problem)) {
            add_upgraded_row(&line, next, &row);
        }
        fputs(text_string(&line), upgraded);
    }
    const bool whole = problem.length == 0;
    if (!whole) {
        text_printf(cause, "line %" PRId64 ": %s", records_line(source), text_string(&problem));
    }
    records_close(source);
    decoder_free(&rows);
    text_free(&problem);
    text_free(&line);
    return whole;
}
