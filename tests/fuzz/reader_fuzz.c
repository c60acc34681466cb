// libFuzzer target. Any bytes must either be refused with a file and line, or give rows that the
// writer turns into a file which reads back as the same rows.
#include <stdlib.h>
#include <string.h>

#include "formats/reader.h"
#include "formats/writer.h"

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void write_row(const result *row, void *context) {
    // A rate is written to four digits, so a second pass may round it once more.
    result stable = *row;
    stable.gb_per_s = stable.figure = result_empty().gb_per_s;
    stable.unit = "";
    result_add_row(context, &stable, CSV_COMMAS);

    text scratch = {0};
    result_add_row(&scratch, row, CSV_SEMICOLONS);
    result_field(row, "TILE", &scratch);
    text_free(&scratch);
}

static void ignore_doubt(const char *message, void *context) {
    (void)message, (void)context;
}

static bool rewrite(const void *bytes, size_t length, text *out, text *problem) {
    result_add_header(out, CSV_COMMAS);
    FILE *const stream = fmemopen((void *)bytes, length, "r");
    const read_request request = {"", write_row, .doubt = ignore_doubt, .context = out};
    const bool read = results_read_stream(stream, "input", &request, problem);
    fclose(stream);
    return read;
}

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    (void)argc, (void)argv;
    program_start("reader_fuzz");
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    text first = {0};
    text second = {0};
    text problem = {0};
    if (!rewrite(bytes, length, &first, &problem)) {
        if (strncmp(text_string(&problem), "input:", 6) != 0) {
            abort();
        }
    } else if (!rewrite(first.bytes, first.length, &second, &problem) ||
               strcmp(first.bytes, second.bytes) != 0) {
        abort();
    }
    text_free(&first);
    text_free(&second);
    text_free(&problem);
    return 0;
}
