// Runs on one device take turns: two at once would each report half, with no sign of it.
#pragma once

#include "device/device.h"

// Waits for the device, or for a signal. Returns a descriptor to close when done, or -1.
int take_turn(const device_info *device, bool quiet);

// Likewise for runs that resume one file on one device under one label. Two at once would both find
// the same points missing.
int take_turn_to_resume(const char *path, const device_info *device, const char *label, bool quiet);
