#include "unit.h"

#include "base/base.h"
#include "base/units.h"

static void figures_read_well(void **state) {
    (void)state;
    assert_string_equal(readable_rate(4583.4).s, "4583");
    assert_string_equal(readable_rate(99.96).s, "100");
    assert_string_equal(readable_rate(9.9999).s, "10.0");
    assert_string_equal(readable_rate(9.99).s, "9.99");
    assert_string_equal(readable_rate(0.01234).s, "0.0123");
    assert_string_equal(readable_bytes(1001).s, "1001 B");
    assert_string_equal(readable_bytes(3 * GIB / 2).s, "1.5 GiB");
    assert_string_equal(readable_time(840).s, "840 ns");
    assert_string_equal(readable_time(12345678).s, "12.3 ms");
    assert_string_equal(readable_time(125 * SECOND).s, "2 min 05 s");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(figures_read_well)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
