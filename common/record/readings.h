// What a device's sensors said while a point ran.
#pragma once

#include <stdint.h>

// A figure that the system does not tell is 0, or empty.
typedef struct {
    uint32_t clock_mhz, power_mw, temperature_c;
    uint32_t at_limit; // of its power or its temperature
    char link[16];     // such as pcie5x16
} readings;
