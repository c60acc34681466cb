#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "tune/data.h"
#include "unit.h"

static file_store files;

static argument parse(const char *typed) {
    argument a;
    text problem = {0};
    if (!argument_parse(&a, typed, &files, &problem)) {
        fail_msg("%s", text_string(&problem));
    }
    return a;
}

static void assert_value(const char *typed, const void *bytes, size_t length) {
    argument a = parse(typed);
    assert_int_equal(a.bytes, length);
    assert_memory_equal(a.value.bytes, bytes, length);
    argument_free(&a);
}

#define ASSERT_VALUE(typed, type, ...)                                                             \
    assert_value(typed, (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}))

static void assert_refused(const char *typed, const char *message) {
    argument a;
    text problem = {0};
    if (argument_parse(&a, typed, &files, &problem) || !strstr(problem.bytes, message)) {
        fail_msg("%s gave '%s'", typed, text_string(&problem));
    }
    argument_free(&a);
    text_free(&problem);
}

static void every_value_of_every_type_reads_back(void **state) {
    (void)state;
    text spelled = {0};
    for (int i = 0; i < 100000; i++) {
        const scalar_type *const type = scalar_type_of((number_kind)draw(3), 1 << draw(4));
        if (!type) {
            continue;
        }
        const uint64_t all = UINT64_MAX >> (64 - 8 * type->bytes);
        const uint64_t ends[] = {0, all, all / 2, all / 2 + 1};
        const uint64_t bits = draw(8) == 0 ? ends[draw(4)] : draw(UINT64_MAX) & all;
        uint64_t read = 0;
        text_clear(&spelled);
        if (draw(2) == 0) {
            scalar_add(&spelled, type, bits);
        } else if (type->kind == KIND_REAL) {
            text_printf(&spelled, "%a", scalar_to_real(type, bits));
        } else {
            text_printf(&spelled, "0x%" PRIx64, bits);
        }
        assert_true(scalar_parse(type, spelled.bytes, &read));
        const bool is_nan = type->kind == KIND_REAL && isnan(scalar_to_real(type, bits));
        if (is_nan ? !isnan(scalar_to_real(type, read)) : read != bits) {
            fail_msg("%s:%s gave %" PRIx64, type->name, spelled.bytes, read);
        }
    }
    text_free(&spelled);
}

static void values_have_their_bytes(void **state) {
    (void)state;
    ASSERT_VALUE("ulong:18446744073709551615", uint64_t, UINT64_MAX);
    ASSERT_VALUE("long:-9223372036854775808", int64_t, INT64_MIN);
    ASSERT_VALUE("char:-0x80", int8_t, -128);
    ASSERT_VALUE("int:4K", int32_t, 4096);
    ASSERT_VALUE("half4:1,-2,65520,6e-8", uint16_t, 0x3c00, 0xc000, 0x7c00, 0x0001);
    ASSERT_VALUE("half2:2049,2051", uint16_t, 0x6800, 0x6802); // ties go to the even one
    ASSERT_VALUE("float:1.00000005960464477539062501", uint32_t, 0x3f800001);
    ASSERT_VALUE("float2:1.5f", float, 1.5F, 1.5F);
    ASSERT_VALUE("short3:1,2,3", int16_t, 1, 2, 3, 0);
    ASSERT_VALUE("struct:char:1,short2:2,3,char[3]:4", uint8_t, 1, 0, 0, 0, 2, 0, 3, 0, 4, 4, 4, 0);
    ASSERT_VALUE("bytes:00fF7b", uint8_t, 0, 255, 123);
    ASSERT_VALUE("packed:char:1,short[2]:2,3", uint8_t, 1, 2, 0, 3, 0);
}

static void mistakes_are_named(void **state) {
    (void)state;
    assert_refused("ulong:18446744073709551616", "is no ulong");
    assert_refused("ulong:-1", "is no ulong");
    assert_refused("int:2147483648", "is no int");
    assert_refused("char:0x100", "is no char");
    assert_refused("int:0x", "is no int");
    assert_refused("int:1,2", "must be one value");
    assert_refused("struct:1,2", "TYPE:VALUE");
    assert_refused("struct:int:1:2", "is no int");
    assert_refused("struct:char[0]:1", "TYPE:VALUE");
    assert_refused("in:int:4:random=3..-3", "in order");
    assert_refused("in:int:2:1,2,3", "more values");
    assert_refused("in:int:4:zero", "zeros, count");
    assert_refused("in:image:float3:4x4", "1, 2 or 4 lanes");
    assert_refused("in:normimage:int:4x4", "char, uchar");
    assert_refused("in:image:float:16", "WIDTHxHEIGHT");
    assert_refused("bytes:123", "pairs of");
    assert_refused("in:struct(int,quad):4", "struct(int,float2,char[8])");
    assert_refused("in:struct(int,char):4:1,2,3", "one for each");
    assert_refused("sampler:repeat", "normalized");
    assert_refused("scratch:int:4:zeros", "nothing can follow");
}

// Writes the second 16 bytes of the input.
static void fill(const char *typed, void *out, int64_t bytes) {
    argument a = parse(typed);
    assert_true(filled_write(&(filled){.of = &a, .with = &a.input, .seed = 7}, 16, bytes, out));
    argument_free(&a);
}

static void inputs_are_generated(void **state) {
    (void)state;
    int32_t ints[1000];
    float floats[1000];
    fill("in:int:8:count", ints, 16);
    assert_memory_equal(ints, ((int32_t[]){4, 5, 6, 7}), 16);
    fill("in:int:8:1,2,3", ints, 16);
    assert_memory_equal(ints, ((int32_t[]){2, 3, 1, 2}), 16);
    fill("inout:int:8:zeros:count", ints, 16);
    assert_memory_equal(ints, ((int32_t[4]){0}), 16);
    fill("in:struct(int,char):8:5,6", ints, 16);
    assert_memory_equal(ints, ((int32_t[]){5, 6, 5, 6}), 16);
    fill("in:struct(char,int):8:count", ints, 16);
    assert_memory_equal(ints, ((int32_t[]){2, 2, 3, 3}), 16);
    fill("in:float:8:count", floats, 8);
    assert_true(floats[0] == 4 && floats[1] == 5);

    int seen[5] = {0};
    int negative = 0;
    fill("in:int:1M:random=-2..2", ints, sizeof ints);
    fill("in:float:1M:random=-1..3", floats, sizeof floats);
    for (size_t i = 0; i < COUNT_OF(ints); i++) {
        assert_true(ints[i] >= -2 && ints[i] <= 2 && floats[i] >= -1 && floats[i] <= 3);
        seen[ints[i] + 2]++;
        negative += floats[i] < 0;
    }
    for (size_t i = 0; i < COUNT_OF(seen); i++) {
        assert_in_range(seen[i], 150, 250);
    }
    assert_in_range(negative, 200, 300);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_value_of_every_type_reads_back),
        cmocka_unit_test(values_have_their_bytes),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(inputs_are_generated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
