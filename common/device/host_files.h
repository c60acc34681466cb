// Files through which the runs on one host know of each other, whoever started them.
#pragma once

#include "device/device.h"

// Adds the path of the file clsweep-NAME.ENDING in $CLSWEEP_LOCK_DIR, or in the system's folder.
void add_host_file(text *out, const char *name, const char *ending);

// The same with a name for the device's hardware, which every driver of that gets.
void add_device_file(text *out, const device_info *device, const char *ending);
