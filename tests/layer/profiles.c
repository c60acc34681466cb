// Devices that cannot be run here, as lists of rules. Each has the properties that its sources
// give, and PoCL's for the rest. "clpeak" is a log under results/ in krrishnarraj/clpeak.
//
// The slowdowns are no facts. Every device is slower than one thread of PoCL, because a faster one
// would be given more work than a test has time for.
#include "layer.h"

#include <string.h>

#define GPU "device-type=4; "
#define OPENCL_1_2 "platform-version=OpenCL%201.2%20; device-version=OpenCL%201.2%20; "

static const struct {
    const char *name, *rules;
} PROFILES[] = {
    // Limits: Mesa's pan_screen.c, for Midgard. Units: clpeak's Mali-T628.log. Watchdog:
    // JOB_TIMEOUT_MS in Linux's panfrost_job.c.
    {"mali", GPU "platform-name=rusticl; device-name=Mali-T628%20(Panfrost); units=4; "
                 "device-group-limit=128; sides=128x128x128; memory=536870912; "
                 "max-buffer=536870912; local-memory=32768; cache=0; without=cl_khr_fp64; "
                 "slowdown=8; watchdog=500"},
    // Name and limits: hashcat/hashcat#4550 and #4729. Units: Mesa's freedreno_screen.c.
    {"adreno", GPU "platform-name=rusticl; device-name=FD630; units=9999; device-group-limit=2048; "
                   "sides=1024x1024x64; cache=0; without=cl_khr_fp64; slowdown=4"},
    // Name and units: clpeak's Intel_UHD_Graphics_620.log. Cache: hashcat/hashcat#3426. Watchdog:
    // the default of DRM_I915_PREEMPT_TIMEOUT in Linux.
    {"intel", GPU "platform-name=Intel(R)%20OpenCL%20HD%20Graphics; "
                  "device-name=Intel(R)%20Gen9%20HD%20Graphics%20NEO; units=24; cache=524288; "
                  "slowdown=4; watchdog=640"},
    // Name, units, memory and first cache: ollama/ollama#3158 and ROCm/legacy-rocm-build#2391.
    // Limits: ROCm's for RDNA in hashcat/hashcat#4000.
    {"rdna3", GPU "discrete; platform-name=AMD%20Accelerated%20Parallel%20Processing; "
                  "device-name=gfx1100; units=96; device-group-limit=256; sides=1024x1024x1024; "
                  "memory=25769803776; amd=25769803776; cache=32768; slowdown=4"},
    // clpeak's m1_clvk.log.
    {"clvk", GPU OPENCL_1_2 "platform-name=clvk; device-name=Apple%20M1; units=1; clock-mhz=0; "
                            "without=cl_khr_fp64; slowdown=4"},
    // Limits: openwall/john#4598. Formats: clpeak's m1.log. Its event times, which are 42 times
    // too short: openmm/openmm#2489.
    {"apple",
     GPU OPENCL_1_2 "platform-name=Apple; device-name=Apple%20M1; units=8; clock-mhz=1000; "
                    "device-group-limit=256; memory=11452547072; max-buffer=1073741824; "
                    "local-memory=32768; cache=0; without=cl_khr_fp64; "
                    "scale-clock=0.024; slowdown=4"},
    // A laptop's card: clpeak's GeForce_MX_130.log, with NVIDIA's limits from hashcat/hashcat#1640.
    // Watchdog: the default of Windows' TdrDelay.
    {"windows", GPU "discrete; device-name=GeForce%20MX130; units=3; clock-mhz=1189; "
                    "device-group-limit=1024; sides=1024x1024x64; slowdown=4; watchdog=2000"},
};

const char *profile_rules(const char *name) {
    for (size_t i = 0; i < COUNT_OF(PROFILES); i++) {
        if (strcmp(PROFILES[i].name, name) == 0) {
            return PROFILES[i].rules;
        }
    }
    return NULL;
}
