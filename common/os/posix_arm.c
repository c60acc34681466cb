#include "os/arm.h"

#include <stdlib.h>
#include <string.h>

enum { ARM = 0x41 };

typedef struct {
    long number;
    const char *name;
} numbered;

// As in Linux's arch/arm64/include/asm/cputype.h.
static const numbered MAKERS[] = {
    {ARM, "Arm"},
    {0x42, "Broadcom"},
    {0x43, "Cavium"},
    {0x46, "Fujitsu"},
    {0x48, "HiSilicon"},
    {0x4e, "NVIDIA"},
    {0x51, "Qualcomm"},
    {0x61, "Apple"},
    {0x6d, "Microsoft"},
    {0xc0, "Ampere"},
    {0},
};
static const numbered ARM_CORES[] = {
    {0xd03, "Cortex-A53"},   {0xd04, "Cortex-A35"},  {0xd05, "Cortex-A55"},  {0xd07, "Cortex-A57"},
    {0xd08, "Cortex-A72"},   {0xd09, "Cortex-A73"},  {0xd0a, "Cortex-A75"},  {0xd0b, "Cortex-A76"},
    {0xd0c, "Neoverse-N1"},  {0xd0d, "Cortex-A77"},  {0xd40, "Neoverse-V1"}, {0xd41, "Cortex-A78"},
    {0xd42, "Cortex-A78AE"}, {0xd44, "Cortex-X1"},   {0xd46, "Cortex-A510"}, {0xd47, "Cortex-A710"},
    {0xd48, "Cortex-X2"},    {0xd49, "Neoverse-N2"}, {0xd4d, "Cortex-A715"}, {0xd4e, "Cortex-X3"},
    {0xd4f, "Neoverse-V2"},  {0xd80, "Cortex-A520"}, {0xd81, "Cortex-A720"}, {0xd82, "Cortex-X4"},
    {0xd84, "Neoverse-V3"},  {0xd85, "Cortex-X925"}, {0xd87, "Cortex-A725"}, {0},
};

static void add_named(text *out, const numbered *known, long number, const char *kind) {
    while (known && known->name && known->number != number) {
        known++;
    }
    if (known && known->name) {
        text_add(out, known->name);
    } else {
        text_printf(out, "%s 0x%lx", kind, (unsigned long)number);
    }
}

static bool read_number(const char *line, const char *key, long *number) {
    const bool found = strncmp(line, key, strlen(key)) == 0 && strchr(line, ':');
    *number = found ? strtol(strchr(line, ':') + 1, NULL, 0) : *number;
    return found;
}

// Each kind of core once, and its maker whenever that changes.
static void add_cores(text *out, FILE *cpuinfo) {
    string_list seen = {0};
    text core = {0};
    long maker = 0;
    long named_maker = 0;
    long design = 0;
    for (char line[512]; fgets(line, sizeof line, cpuinfo);) {
        read_number(line, "CPU implementer", &maker);
        if (!read_number(line, "CPU part", &design)) {
            continue;
        }
        text_clear(&core);
        add_named(&core, maker == ARM ? ARM_CORES : NULL, design, "core");
        if (string_list_find(&seen, core.bytes) < seen.count) {
            continue;
        }
        string_list_add(&seen, core.bytes);
        text_join(out, ", ", "");
        if (maker != named_maker) {
            add_named(out, MAKERS, maker, "maker");
            text_add(out, " ");
            named_maker = maker;
        }
        text_add(out, core.bytes);
    }
    string_list_free(&seen);
    text_free(&core);
}

void arm_add_name(text *out, FILE *cpuinfo, const char *board) {
    text cores = {0};
    add_cores(&cores, cpuinfo);
    // The revisions of one board belong together in a fleet.
    const char *const revision = strstr(board, " Rev ");
    const int length = (int)(revision ? (size_t)(revision - board) : strlen(board));
    if (cores.length > 0 && length > 0) {
        text_printf(out, "%.*s (%s)", length, board, cores.bytes);
    } else {
        text_add(out, text_string(&cores));
    }
    text_free(&cores);
}
