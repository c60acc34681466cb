// Stands in for NVIDIA's management library, as one from before it had the query of instant power.
// $MHZ is its card's clock, and $REASONS says why that is no higher.
#include <stdlib.h>
#include <string.h>

static unsigned from_environment(const char *name) {
    const char *const value = getenv(name);
    return value ? (unsigned)strtoul(value, NULL, 10) : 0;
}

// NOLINTBEGIN(bugprone-macro-parentheses,misc-unused-parameters)
#define QUERY(name, type, answer, ...)                                                             \
    int nvmlDeviceGet##name(__VA_ARGS__, type *value) {                                            \
        *value = answer;                                                                           \
        return 0;                                                                                  \
    }

int nvmlInitWithFlags(unsigned flags) {
    return (int)flags;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *address, const void **card) {
    *card = "card";
    return strcmp(address, "0000:07:00.0") != 0;
}

QUERY(ClockInfo, unsigned, from_environment("MHZ"), void *card, int which)
QUERY(CurrentClocksThrottleReasons, unsigned long long, from_environment("REASONS"), void *card)
QUERY(PowerUsage, unsigned, 312500, void *card)
QUERY(Temperature, unsigned, 61, void *card, int which)
QUERY(CurrPcieLinkGeneration, unsigned, 5, void *card)
QUERY(CurrPcieLinkWidth, unsigned, 16, void *card)
// NOLINTEND(bugprone-macro-parentheses,misc-unused-parameters)
