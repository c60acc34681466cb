#include <string.h>

#include "case/npy.h"
#include "unit.h"

static text random_file(npy_header *written) {
    *written = (npy_header){.type.lanes = 1, .dimensions = draw(5)};
    while (!written->type.scalar) {
        written->type.scalar = scalar_type_of((number_kind)draw(3), 1 << draw(4));
    }
    written->data_bytes = written->type.scalar->bytes;
    for (size_t i = 0; i < written->dimensions; i++) {
        written->shape[i] = 1 + (int64_t)draw(i == 0 ? 20 : 3);
        written->data_bytes *= written->shape[i];
    }
    text file = {0};
    npy_add_header(&file, written->type.scalar, written->shape, written->dimensions);
    written->data_offset = (int64_t)file.length;
    memset(text_extend(&file, (size_t)written->data_bytes), 1, (size_t)written->data_bytes);
    return file;
}

static void what_is_written_reads_back_and_no_part_of_it_does(void **state) {
    (void)state;
    text problem = {0};
    for (int i = 0; i < 3000; i++) {
        npy_header written;
        npy_header read;
        text file = random_file(&written);
        assert_true(npy_parse(&read, file.bytes, file.length, (int64_t)file.length, &problem));
        assert_ptr_equal(read.type.scalar, written.type.scalar);
        assert_int_equal(read.dimensions, written.dimensions);
        assert_memory_equal(read.shape, written.shape, sizeof read.shape);
        assert_int_equal(read.data_offset, written.data_offset);
        assert_int_equal(read.data_offset % 64, 0);
        assert_int_equal(read.data_bytes, written.data_bytes);
        assert_false(read.swapped);

        const size_t kept = draw(file.length);
        assert_false(npy_parse(&read, file.bytes, kept, (int64_t)kept, &problem));
        assert_non_null(strstr(text_string(&problem), "is cut short"));
        text_clear(&problem);

        // After any change to the header, the data must still be exactly the rest of the file.
        file.bytes[draw((uint64_t)written.data_offset)] = (char)draw(256);
        if (npy_parse(&read, file.bytes, file.length, (int64_t)file.length, &problem)) {
            assert_int_equal(read.data_offset + read.data_bytes, file.length);
        } else {
            assert_true(problem.length > 0);
        }
        text_clear(&problem);
        text_free(&file);
    }
    text_free(&problem);
}

// Reads a file of version 2 with this dictionary and 24 bytes of data. A NULL `message` expects it
// to be accepted.
static npy_header parse(const char *dictionary, const char *message) {
    text file = {0};
    text problem = {0};
    npy_header read;
    text_add(&file, "\x93NUMPY");
    text_add_bytes(&file, (uint8_t[]){2, 0, (uint8_t)strlen(dictionary), 0, 0, 0}, 6);
    text_add(&file, dictionary);
    const bool valid =
        npy_parse(&read, file.bytes, file.length, (int64_t)file.length + 24, &problem);
    if (message ? valid || !strstr(text_string(&problem), message) : !valid) {
        fail_msg("%s: %s", dictionary, text_string(&problem));
    }
    text_free(&file);
    text_free(&problem);
    return read;
}

static void other_writers_are_understood(void **state) {
    (void)state;
    assert_true(parse("{'descr':'>f4','fortran_order':False,'shape':(2,3)}", NULL).swapped);
    assert_false(parse("{'descr':'>u1','fortran_order':True,'shape':(1,24,)}", NULL).swapped);
    const npy_header complex =
        parse("{ \"shape\": (3L,), \"fortran_order\": False, \"descr\": \"<c8\" }\n", NULL);
    assert_string_equal(complex.type.scalar->name, "float");
    assert_int_equal(complex.type.lanes, 2);
    const npy_header truths = parse("{'descr':'|b1','fortran_order':False,'shape':(24,)}", NULL);
    assert_string_equal(truths.type.scalar->name, "uchar");
}

static void a_refusal_names_its_cause(void **state) {
    (void)state;
    parse("{'descr':'<f4','fortran_order':True,'shape':(2,3)}", "Fortran order");
    parse("{'descr':'<f4','fortran_order':False,'shape':(7,)}",
          "promises 28 bytes of data, and 24");
    parse("{'descr':'<f4','fortran_order':False,'shape':(5,)}", "more than one array");
    parse("{'descr':'<f4','fortran_order':False,'shape':(0,3)}", "empty");
    parse("{'descr':'<f8','fortran_order':False,'shape':(4611686018427387904,4)}", "cut short");
    parse("{'descr':'|O','fortran_order':False,'shape':(3,)}", "the type '|O'");
    parse("{'descr':'<f16','fortran_order':False,'shape':(3,)}", "the type '<f16'");
    parse("{'descr':[('x','<f4')],'fortran_order':False,'shape':(6,)}", "structured");
    parse("{'descr':'<f4','shape':(6,)}", "damaged");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_reads_back_and_no_part_of_it_does),
        cmocka_unit_test(other_writers_are_understood),
        cmocka_unit_test(a_refusal_names_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
