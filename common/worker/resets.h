// Keeps a device from being reset again and again: Windows crashes at the sixth time in a minute.
#pragma once

#include "device/device.h"

void resets_count_one(const device_info *device);

// Whether this run has reset the device twice, and so must leave it alone.
bool resets_are_used_up(const device_info *device);

// Waits while any runs on this host have reset the device twice in the last minute, as those of a
// shell's loop may have. A signal ends the wait.
void resets_await_calm(const device_info *device);
