// What is read from Linux's files about hardware that is not here, on imitations of those files.
#include "unit.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "measure/sensors.h"
#include "os/arm.h"
#include "os/os.h"

#define CORE(maker, design)                                                                        \
    "processor\t: 0\nCPU implementer\t: " maker "\nCPU architecture: 8\nCPU part\t: " design "\n"  \
    "\n"

static void is_named(const char *cpuinfo, const char *board, const char *expected) {
    FILE *const lines = fmemopen((void *)cpuinfo, strlen(cpuinfo), "r");
    text name = {0};
    arm_add_name(&name, lines, board);
    assert_string_equal(text_string(&name), expected);
    text_free(&name);
    fclose(lines);
}

static void arm_processors_get_names_that_people_know(void **state) {
    (void)state;
    is_named(CORE("0x41", "0xd0b") CORE("0x41", "0xd0b"), "Raspberry Pi 5 Model B Rev 1.0",
             "Raspberry Pi 5 Model B (Arm Cortex-A76)");
    is_named(CORE("0x41", "0xd05") CORE("0x41", "0xd0b") CORE("0x41", "0xd05"), "Radxa ROCK 5B",
             "Radxa ROCK 5B (Arm Cortex-A55, Cortex-A76)");
    is_named(CORE("0x41", "0xd4f"), "", "Arm Neoverse-V2");
    is_named(CORE("0x41", "0xd07") CORE("0x4e", "0x003"), "", "Arm Cortex-A57, NVIDIA core 0x3");
    is_named("model name\t: AMD EPYC\n", "", "");
}

// A card behind a switch of its own, in a slot of the processor's.
#define SLOT "0000:00:01.1"
#define SWITCH SLOT "/0000:01:00.0"
#define CARD SWITCH "/0000:02:00.0"
#define HWMON CARD "/hwmon/hwmon3"

static void put(const char *path, const char *contents) {
    FILE *const file = fopen(path, "w");
    assert_non_null(file);
    fprintf(file, "%s\n", contents);
    fclose(file);
}

static int imitate_card(void **state) {
    (void)state;
    char folder[] = "sysfs-XXXXXX";
    assert_true(mkdtemp(folder) && chdir(folder) == 0 && os_make_folders(HWMON));
    assert_int_equal(symlink(CARD, "card"), 0);
    put(SLOT "/current_link_speed", "16.0 GT/s PCIe");
    put(SLOT "/current_link_width", "16");
    put(SWITCH "/current_link_speed", "16.0 GT/s PCIe");
    put(SWITCH "/current_link_width", "16");
    put(CARD "/current_link_speed", "16.0 GT/s PCIe");
    put(CARD "/current_link_width", "16");
    put(HWMON "/freq1_input", "2499600000");
    put(HWMON "/power1_average", "212500000");
    put(HWMON "/power1_cap", "303000000");
    put(HWMON "/temp1_input", "61400");
    put(HWMON "/temp1_crit", "100000");
    put(HWMON "/temp2_input", "80000");
    put(HWMON "/temp2_crit", "110000");
    return 0;
}

static int leave_card(void **state) {
    (void)state;
    return chdir("..");
}

static void reads_as(const char *folder, readings expected) {
    const readings found = sensors_read_folder(folder);
    assert_memory_equal(&found, &expected, sizeof found);
}

static void the_files_units_become_those_of_the_columns(void **state) {
    (void)state;
    reads_as(
        "card",
        (readings){.clock_mhz = 2500, .power_mw = 212500, .temperature_c = 61, .link = "pcie4x16"});
    put(HWMON "/power1_input", "250000000");
    assert_int_equal(sensors_read_folder("card").power_mw, 250000);
}

static void the_link_is_the_slowest_on_the_way(void **state) {
    (void)state;
    put(SLOT "/current_link_speed", "8 GT/s");
    put(SLOT "/current_link_width", "4");
    const readings found = sensors_read_folder("card");
    assert_string_equal(found.link, "pcie3x4");
}

static bool is_throttled(void) {
    const readings found = sensors_read_folder("card");
    return sensors_show_throttling(&found, &(device_info){.clock_mhz = 2500});
}

static void throttling_takes_a_limit_and_a_low_clock(void **state) {
    (void)state;
    put(HWMON "/power1_average", "302000000");
    assert_false(is_throttled());
    put(HWMON "/freq1_input", "1200000000");
    assert_true(is_throttled());
    put(HWMON "/power1_average", "100000000");
    assert_false(is_throttled());
    put(HWMON "/temp2_input", "110000");
    assert_true(is_throttled());
}

static void what_is_missing_or_senseless_is_not_told(void **state) {
    (void)state;
    reads_as("no-such-card", (readings){0});
    put(CARD "/current_link_speed", "Unknown");
    put(CARD "/current_link_width", "255");
    put(HWMON "/freq1_input", "");
    put(HWMON "/power1_average", "18446744073709551615");
    put(HWMON "/temp1_input", "nan");
    reads_as("card", (readings){0});
}

#define WITH_CARD(test) cmocka_unit_test_setup_teardown(test, imitate_card, leave_card)

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arm_processors_get_names_that_people_know),
        WITH_CARD(the_files_units_become_those_of_the_columns),
        WITH_CARD(the_link_is_the_slowest_on_the_way),
        WITH_CARD(throttling_takes_a_limit_and_a_low_clock),
        WITH_CARD(what_is_missing_or_senseless_is_not_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
