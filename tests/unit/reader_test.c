// What the reader accepts, with the values it must find, and what it refuses, with the cause.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <string.h>

#include "formats/reader.h"
#include "formats/records.h"
#include "formats/writer.h"

typedef struct {
    string_list columns;
    text said; // the chosen columns of each row as CSV, with doubts and the problem in their place
} reading;

static void say_row(const result *row, void *context) {
    reading *const r = context;
    cell cells[COLUMN_COUNT];
    for (size_t i = 0; i < r->columns.count; i++) {
        cells[i] = result_cell(row, column_named(r->columns.items[i]));
    }
    cells_add_csv(&r->said, cells, r->columns.count, CSV_COMMAS);
}

static void say_doubt(const char *message, void *context) {
    text_printf(&((reading *)context)->said, "doubt: %s\n", message);
}

static void check_bytes(const char *file, size_t length, const char *columns, bool accepted,
                        const char *expected) {
    reading r = {0};
    string_list_split(&r.columns, columns, " ");
    FILE *const stream = fmemopen((void *)file, length, "r");
    const read_request request = {columns, say_row, .doubt = say_doubt, .context = &r};
    const bool read = results_read_stream(stream, "f", &request, &r.said);
    fclose(stream);
    const char *const said = text_string(&r.said);
    if (read != accepted || (accepted ? strcmp(said, expected) != 0 : !strstr(said, expected))) {
        fail_msg("file:\n%.300s\nexpected:\n%s\nfound:\n%s", file, expected, said);
    }
    string_list_free(&r.columns);
    text_free(&r.said);
}

static void accepts(const char *file, const char *columns, const char *rows) {
    check_bytes(file, strlen(file), columns, true, rows);
}

static void refuses(const char *file, const char *columns, const char *message) {
    check_bytes(file, strlen(file), columns, false, message);
}

static void layouts_give_the_same_rows(void **state) {
    (void)state;
    static const char *const FILES[] = {
        "benchmark,status,bytes\na,ok,1\nb,wrong,2\n",
        "benchmark,status,bytes\r\na,ok,1\r\nb,wrong,2",
        "benchmark,status,bytes\ra,ok,1\rb,wrong,2\r",
        "\xef\xbb\xbf\"benchmark\";\"status\";\"bytes\"\n\"a\";\"ok\";\"1\"\nb;wrong;2\n",
        "benchmark\tstatus\tbytes\na\tok\t1\nb\twrong\t2\n",
        "sep=|\nbenchmark|status|bytes\na|ok|1\nb|wrong|2\n",
        "\"Runs, May\";;\nOn a 5\" rack\n\nbenchmark;status;bytes\na;ok;1\nb;wrong;2\n",
        "\nbenchmark,status,bytes\n,,\na,ok,1\n \n\nb,wrong,2\n,,,,\n",
        "BYTES, Status ,\"my\nnote\",Benchmark\n1, OK ,\"two\nlines\",a\n2,Wrong,,b\n",
        ",benchmark,status,bytes,mine\n0,a,ok,1\n1,b,wrong,2,x,,,\n",
        "benchmark,status,bytes\na,ok,1\n\xef\xbb\xbfsep=;\nbytes;benchmark;status\n2;b;wrong\n",
        "benchmark,status,bytes\na,ok,1\n\"bytes\";\"benchmark\";\"status\"\n2;b;wrong\n",
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        accepts(FILES[i], "benchmark status bytes", "a,ok,1\nb,wrong,2\n");
    }
    accepts("benchmark,status,Median NS\n", "median_ns", "");
}

static void a_title_between_joined_files_is_remarked_on(void **state) {
    (void)state;
    accepts("benchmark,status\na,ok\nSecond run\nbenchmark,status\nb,ok\n", "benchmark",
            "a\ndoubt: f:3: passed over as the title of the header below it\nb\n");
}

static void whole_numbers_in_every_spelling(void **state) {
    (void)state;
    static const char *const SPELLINGS[] = {"1048576",      "1,048,576", "1.048.576",
                                            "1 048 576",    "1'048'576", "1\u00a0048\u202f576",
                                            "10,48,576",    "1048576.0", "1.048.576,00",
                                            "1.048576E+06", "'1048576"};
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        char file[64];
        snprintf(file, sizeof file, "status;bytes\nok;%s\n", SPELLINGS[i]);
        accepts(file, "bytes", "1048576\n");
    }
    accepts("status;bytes\nok;1.024\nok;9223372036854775807\nok;\n", "bytes",
            "1024\n9223372036854775807\n\n");
}

static void the_rest_of_the_row_settles_a_lone_mark(void **state) {
    (void)state;
    accepts("status;samples;bytes\nok;1.000;4.096\n", "samples", "1000\n");
    accepts("status;samples;bytes\nok;1.000;4096.000\n", "samples", "1\n");
    accepts("status;samples;gb_per_s\nok;1.000;45,12\n", "samples", "1000\n");
    refuses("status;samples\nok;1.000\n", "", "f:2: samples is '1.000', which is ambiguous");
    refuses("status;samples;gb_per_s\nok;1.000;45.12\n", "", "ambiguous");
}

static void rates_are_settled_by_bytes_and_time(void **state) {
    (void)state;
#define HEADER "status;gb_per_s;bytes_moved;median_ns\n"
    accepts(HEADER "ok;4,583;4583000;1000\nok;4,583;4583;1000\nok;4.583;4583000;1000\n", "gb_per_s",
            "4583.00\n4.5830\n4583.00\n");
    accepts(HEADER "ok;45;45120;1000\nok;4,5E+01;45120;1000\n", "gb_per_s", "45.12\n45.12\n");
    accepts(HEADER "ok;1,5;;\nok;7,012;;\nok;7.012;;\n", "gb_per_s", "1.5000\n7.0120\n7012.00\n");
    accepts("status,gb_per_s\nok,7.012\n", "gb_per_s", "7.0120\n");
    accepts(HEADER "ok;20;10;1\nok;30;10;1\n", "gb_per_s",
            "doubt: f:2: gb_per_s is 20, but bytes_moved / median_ns is 10. Using gb_per_s.\n"
            "20.00\n30.00\n");
    refuses(HEADER "ok;7,012;;\n", "", "f:2: gb_per_s is '7,012', which is ambiguous");
    refuses(HEADER "ok;70.123;70123;10000\n", "", "lost its decimal mark");
    refuses(HEADER "ok;12. Mai;1205;100\n", "", "gb_per_s is '12. Mai', which is not a number");
}

static void figures_are_settled_as_rates_are(void **state) {
    (void)state;
#define FIGURE "status;figure;unit;operations;median_ns\n"
    accepts(FIGURE "ok;66,144;GFLOP/s;66144000;1000\nok;66,144;gop/s;66144;1000\n"
                   "ok;347;ns;1000;347120\nok;13.065;ns;;13065\nok;;GOP/s;30;2\n",
            "figure unit", "66144.00,GFLOP/s\n66.14,GOP/s\n347.12,ns\n13065.00,ns\n15.00,GOP/s\n");
    accepts(FIGURE "ok;20;GOP/s;10;1\n", "figure",
            "doubt: f:2: figure is 20, but operations / median_ns is 10. Using figure.\n20.00\n");
    refuses(FIGURE "ok;70.123;GOP/s;70123;10000\n", "", "figure is '70.123', which has lost its");
    refuses(FIGURE "ok;1;MB/s;;\n", "", "f:2: unit is 'MB/s', not GB/s");
}

static void a_bandwidth_figure_is_gb_per_s(void **state) {
    (void)state;
    accepts("status,gb_per_s,figure,unit\nok,10,20,GB/s\nok,,30,GB/s\n", "gb_per_s figure",
            "doubt: f:2: figure is 20, but gb_per_s is 10. Using "
            "gb_per_s.\n10.00,10.00\n30.00,30.00\n");
}

static void rows_of_schema_1_get_a_figure(void **state) {
    (void)state;
    accepts("status,gb_per_s,median_ns\nok,12.5,8\nok,,900\nwrong,,\n"
            "status,gb_per_s,median_ns,figure,unit,model\nok,,1,50,GFLOP/s,X\n",
            "figure unit model", "12.50,GB/s,\n900.00,ns,\n,,\n50.00,GFLOP/s,X\n");
    refuses("status,median_ns\n", "figure", "lacks a needed column: gb_per_s");
}

static void bad_numbers_are_named(void **state) {
    (void)state;
    static const char *const SPELLINGS[] = {
        "-1", "1.5", "12,34", "0x10", "nan", "1 MiB", "1e", "1..2", "9223372036854775808"};
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        char file[64];
        snprintf(file, sizeof file, "status;bytes\nok;%s\n", SPELLINGS[i]);
        refuses(file, "", "which is not a whole number");
    }
    refuses("status;bytes\nok;1,07E+09\n", "", "f:2: bytes is '1,07E+09', which has lost digits");
}

static void text_stays_text(void **state) {
    (void)state;
    accepts("status,label\nok,'=1+1\nok,=1+1\nok,'tis\nok,\x1b[2J\nok,B\u00fcro\n", "label",
            "'=1+1\n'=1+1\n'tis\n\\x1b[2J\nB\u00fcro\n");
    refuses("status,label\nok,B\xfcro\n", "", "f:2: label is 'B\\xfcro', which is not UTF-8");
}

static void broken_files_are_refused_with_line_and_cause(void **state) {
    (void)state;
#define TOP "benchmark,variant,bytes,status,label\na,b,1,ok,\"x\r\ny\"\r\n"
    refuses(TOP "a,b,1", "", "f:4: the row is torn: it has 3 fields and the header has 5");
    refuses(TOP "a\na,b,1,ok,\n", "", "f:4: the row is torn: it has 1 field ");
    refuses(TOP "a,b", "", "f:4: the row is torn");
    refuses(TOP "a,b,1\n" TOP, "", "f:4: the row is torn");
    refuses(TOP "a,b,1" TOP, "", "f:4: a torn row runs into the next header");
    refuses(TOP "a,b,1,ok,x" TOP, "", "f:4: the row is too long, or two rows run together");
    refuses(TOP "a,b,1,ok,\"x", "", "f:4: the row is torn: the file ends inside quotes");
    refuses(TOP "a,b,1,ok,x\"y\n", "", "f:4: field 5 has a stray or unclosed quote");
    refuses(TOP "a,device,1,fine,host\n", "", "f:4: status is 'fine'");
    refuses(TOP, "host median_ns", "f:1: the header lacks a needed column: median_ns, host");
    refuses("benchmark,bytes\n", "", "lacks a needed column: status");
    refuses("status,bytes,Bytes\n", "", "f:1: the header has two columns called bytes");
    refuses("a,b,1,ok,x\n" TOP, "", "f:1: a row comes before any clsweep header");
    refuses("status,schema\nnovel,4\n", "", "f:2: the row has schema 4, which is newer");
    refuses("status,schema\nok,1.100\n", "", "f:2: the row has schema 1100, which is newer");
    refuses("status;schema\nok;1 100\n", "", "f:2: the row has schema 1100, which is newer");
    refuses("benchmark,status,schema\nTotal,,32\n", "", "f:2: status is empty");
    refuses("name,age\nx,3\n", "", "f:1: this is not a clsweep result file");
    refuses("\n\n", "", "f:1: the file is empty");
    check_bytes("\xff\xfes\0t\0", 6, "", false, "f:1: this is not UTF-8 text");
}

static void check_label_of(size_t length, const char *opening, bool accepted, const char *said) {
    text file = {0};
    text_printf(&file, "status,label\nok,%s", opening);
    memset(text_extend(&file, length), 'x', length);
    check_bytes(file.bytes, file.length, "status", accepted, said);
    text_free(&file);
}

static void limits_are_exact(void **state) {
    (void)state;
    check_label_of(MOST_RECORD_BYTES - strlen("ok,"), "", true, "ok\n");
    check_label_of(MOST_RECORD_BYTES, "\"\n", false, "limit of 16 MiB. Is a quote left open?");
}

static void no_row_is_written_that_cannot_be_read(void **state) {
    (void)state;
    text quotes = {0};
    memset(text_extend(&quotes, MOST_RECORD_BYTES / 2), '"', MOST_RECORD_BYTES / 2);
    result row = result_empty();
    row.label = "kept";
    row.command = text_string(&quotes);
    text file = {0};
    result_add_header(&file, CSV_COMMAS);
    result_add_row(&file, &row, CSV_COMMAS);
    check_bytes(file.bytes, file.length, "label", true, "kept\n");
    text_free(&file);
    text_free(&quotes);
}

static void a_rounded_fact_is_read_and_a_rounded_size_is_not(void **state) {
    (void)state;
    accepts("status,memory_bytes,operations,temperature_c\nok,1.5011E+11,\"1,37E+11\",-5\n",
            "memory_bytes operations temperature_c", "150110000000,137000000000,-5\n");
    refuses("status,bytes\nok,1.5011E+11\n", "", "has lost digits");
}

static void the_columns_of_schema_3_are_read_or_derived(void **state) {
    (void)state;
    accepts("status;failure;power_w;detail\nok;;312,50;\nwrong;mismatch;;x\n"
            "skipped;;;the device was given up after three timeouts in a row\nskipped;;;x\n",
            "failure power_w", ",312.50\nmismatch,\ngiven-up,\n,\n");
}

int main(void) {
    program_start("reader_test");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layouts_give_the_same_rows),
        cmocka_unit_test(a_title_between_joined_files_is_remarked_on),
        cmocka_unit_test(whole_numbers_in_every_spelling),
        cmocka_unit_test(the_rest_of_the_row_settles_a_lone_mark),
        cmocka_unit_test(rates_are_settled_by_bytes_and_time),
        cmocka_unit_test(figures_are_settled_as_rates_are),
        cmocka_unit_test(a_bandwidth_figure_is_gb_per_s),
        cmocka_unit_test(rows_of_schema_1_get_a_figure),
        cmocka_unit_test(bad_numbers_are_named),
        cmocka_unit_test(text_stays_text),
        cmocka_unit_test(broken_files_are_refused_with_line_and_cause),
        cmocka_unit_test(limits_are_exact),
        cmocka_unit_test(a_rounded_fact_is_read_and_a_rounded_size_is_not),
        cmocka_unit_test(no_row_is_written_that_cannot_be_read),
        cmocka_unit_test(the_columns_of_schema_3_are_read_or_derived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
