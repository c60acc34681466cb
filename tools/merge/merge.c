// clsweep merge: streams any number of result files into one clean CSV.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "dataset/input.h"
#include "formats/output.h"
#include "formats/sheet.h"
#include "formats/writer.h"

typedef struct {
    input in;
    sheet_style style;
    FILE *stream;
    const char *destination; // as messages name it
    exit_status status;
    sheet *out; // opened late, so that a file which is refused at once prints nothing
    name_check names;
    cell *cells;
    text *storage; // one for each of style.columns
    size_t row_count;
    size_t files_remarked;
} merger;

static const char *const EXAMPLES[] = {
    "clsweep merge node*.csv -o fleet.csv",
    "Join the files of many hosts.",
    "clsweep merge edited.csv -o edited.csv",
    "Make a file that a spreadsheet saved fit for adding rows to again.",
    "clsweep merge gpu.csv --format csv-semicolon -o for-excel.csv",
    "Write a copy for a spreadsheet that is set to decimal commas.",
    "clsweep merge gpu.csv --where status!=ok --columns command,detail",
    "List what did not run, and why.",
    NULL,
};

static void open_sheet(merger *m) {
    const string_list *const chosen = &m->style.columns;
    const size_t count = chosen->count > 0 ? chosen->count : COLUMN_COUNT;
    sheet_column *const columns = allocate(count, sizeof *columns);
    for (size_t i = 0; i < count; i++) {
        columns[i].heading = chosen->count > 0 ? chosen->items[i] : COLUMNS[i].name;
    }
    m->out = sheet_open(m->stream, &m->style, columns, count);
    m->cells = allocate(count, sizeof *m->cells);
    free(columns);
}

static void write_row(const result *row, void *context) {
    merger *const m = context;
    if (!m->out) {
        open_sheet(m);
    }
    name_check_see(&m->names, row);
    for (size_t i = 0; i < m->style.columns.count; i++) {
        m->cells[i] = result_field(row, m->style.columns.items[i], &m->storage[i]);
    }
    for (size_t i = 0; m->style.columns.count == 0 && i < COLUMN_COUNT; i++) {
        m->cells[i] = result_cell(row, &COLUMNS[i]);
    }
    sheet_row(m->out, m->cells);
    m->row_count++;
}

static void remark_on_foreign_columns(const string_list *foreign, void *context) {
    merger *const m = context;
    if (foreign->count == 0 || m->style.columns.count > 0 || m->files_remarked > m->in.file) {
        return;
    }
    m->files_remarked = m->in.file + 1;
    text names = {0};
    for (size_t i = 0; i < foreign->count; i++) {
        text_join(&names, ", ", foreign->items[i]);
    }
    complain("%s: leaving out columns that are not clsweep's: %.500s",
             input_file_name(&m->in, m->in.file), names.bytes);
    text_free(&names);
}

static bool merge(FILE *stream, void *context) {
    merger *const m = context;
    m->stream = stream;
    m->storage = allocate(m->style.columns.count, sizeof *m->storage);
    name_check_add(&m->names, &m->style.columns, "");
    text needed = {0};
    text_add(&needed, "benchmark");
    add_names(&needed, &m->style.columns);
    const read_request request = {needed.bytes, write_row, remark_on_foreign_columns, .context = m};
    const bool read =
        input_read(&m->in, &request) && (m->row_count == 0 || name_check_finish(&m->names, ""));
    if (read && !m->out) {
        open_sheet(m);
    }
    const bool written = !m->out || sheet_close(m->out);
    if (!written) {
        complain("cannot write %s: %s", m->destination, strerror(errno));
    }
    for (size_t i = 0; i < m->style.columns.count; i++) {
        text_free(&m->storage[i]);
    }
    text_free(&needed);
    free(m->storage);
    free(m->cells);
    string_list_free(&m->names.unseen);
    m->status = !read ? EXIT_BAD_INPUT : written ? EXIT_OK : EXIT_UNAVAILABLE;
    return m->status == EXIT_OK;
}

// `clsweep merge *.csv > all.csv`, run twice, would read its own output without end.
static void refuse_reading_own_output(const input *in) {
    for (size_t i = 0; i < in->files.count; i++) {
        if (os_terminal_columns(stdout) == 0 && os_same_path(in->files.items[i], "/dev/stdout")) {
            die(EXIT_BAD_INPUT, "%s is both read and written. -o FILE can replace a file safely.",
                in->files.items[i]);
        }
    }
}

exit_status merge_main(int argc, char **argv) {
    merger m = {0};
    const char *path = NULL;
    const option options[] = {
        {"output", 'o', "FILE",
         "Write FILE instead of standard output. It may be one of the inputs, or an earlier merge: "
         "it is replaced only if all its rows are kept.",
         option_string, &path},
        OVERWRITE_OPTION,
        WHERE_OPTION(&m.in),
        SHEET_OPTIONS(&m.style),
        {0},
    };
    const command_line command = {
        .name = "clsweep merge",
        .operands = "FILE...",
        .summary = MERGE_SUMMARY,
        .examples = EXAMPLES,
        .description = "Rows keep their order, and come out as the benchmarks write them, whatever "
                       "a spreadsheet did to them. Without --columns, the default format is CSV on "
                       "a terminal too. A FILE of - is standard input.",
        .groups = (const option_group[]){{"Options", options}, {0}},
    };
    input_parse(&m.in, &command, argc, argv);
    if (m.style.format == FORMAT_DEFAULT && (m.style.columns.count == 0 || path)) {
        m.style.format = FORMAT_CSV;
    }
    const bool to_file = path && strcmp(path, "-") != 0;
    m.destination = to_file ? path : "standard output";
    if (to_file && m.style.format != FORMAT_JSONL && m.style.format != FORMAT_TABLE) {
        warn_if_not_named_csv(path);
    }
    if (to_file) {
        output_write_rows(path, merge, &m);
    } else {
        refuse_reading_own_output(&m.in);
        merge(stdout, &m);
    }
    string_list_free(&m.style.columns);
    input_free(&m.in);
    return m.status;
}
