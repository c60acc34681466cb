// The file of --row, which stands in for a device that is not here.
#pragma once

#include "device/device.h"

// Returns the device as far as the row tells, and adds its `detail` to `failure` if it failed. Ends
// the program unless the file has just one row.
device_info given_row_read(const char *path, text *failure);
