// Reads a card's clock, power, temperature and bus, from NVIDIA's NVML or from Linux's files.
#pragma once

#include "device/device.h"
#include "record/readings.h"

// Gets NVML ready, so that the first reading does not let the card cool.
void sensors_prepare(const device_info *device);

readings sensors_read(const device_info *device);

// From the folder that Linux has for a PCI device.
readings sensors_read_folder(const char *folder);

// Whether a limit held the clock below the one that the device states.
bool sensors_show_throttling(const readings *read, const device_info *device);
