// What a device's sensors said while a point ran.
#pragma once

#include <stdint.h>

// A figure that the system does not tell is 0.
typedef struct {
    uint32_t clock_mhz, power_mw, temperature_c;
    uint32_t pcie_generation, pcie_lanes;
    uint32_t at_limit; // of its power or its temperature
} readings;
