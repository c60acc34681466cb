// No driver says that it has reset a GPU. All that shows is a long command, and then a failure.
#pragma once

#include "device/device.h"
#include "record/outcome.h"

// Makes a reset of a failure that followed so long a wait for the device's commands.
void suspect_watchdog(outcome *failed, const device_info *device, int64_t waited_ns);
