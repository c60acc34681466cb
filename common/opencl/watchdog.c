#include "opencl/watchdog.h"

#include "base/units.h"

#define SHORTEST_WATCHDOG_NS (400 * MILLISECOND) // with a margin: Panfrost's is 0.5 s

void suspect_watchdog(outcome *failed, const device_info *device, int64_t waited_ns) {
    if (waited_ns >= SHORTEST_WATCHDOG_NS && !device_is_processor(device)) {
        *failed = outcome_failed(
            FAILURE_RESET,
            "a watchdog probably reset the device: a command ran for %s, and then %s",
            readable_time(waited_ns).s, failed->detail);
    }
}
