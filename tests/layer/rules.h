// The rules in $CLSWEEP_FAULTS, and the record of what they did in the folder $CLSWEEP_FAULT_DIR.
// All processes that share the folder share the rules' counts, so `nth=1` fires in one worker only.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include "base/base.h"

// Each action, with its word in a rule.
#define ACTIONS(X)                                                                                 \
    X(MARK, "mark")                                                                                \
    X(PRINT, "print")                                                                              \
    X(SET_LOCALE, "setlocale")                                                                     \
    X(DELAY, "delay")                                                                              \
    X(SKIP, "skip")                                                                                \
    X(CRASH, "crash")                                                                              \
    X(EXIT, "exit")                                                                                \
    X(HANG, "hang")                                                                                \
    X(SPOIL, "spoil")                                                                              \
    X(FAIL, "fail")                                                                                \
    X(DROP, "drop")                                                                                \
    X(SHORTEN, "shorten")                                                                          \
    X(REPEAT, "repeat")                                                                            \
    X(DROP_GROUP, "drop-group")                                                                    \
    X(WHOLE_WORDS, "whole-words")                                                                  \
    X(FLIP, "flip")                                                                                \
    X(ROT, "rot")                                                                                  \
    X(ABORT, "abort")                                                                              \
    X(PRIVATE_COPY, "private-copy")                                                                \
    X(STRICT_MAPS, "strict-maps")                                                                  \
    X(WIPING_MAPS, "wiping-maps")                                                                  \
    X(NO_PROFILING, "no-profiling")                                                                \
    X(NO_STAMPS, "no-stamps")                                                                      \
    X(FAKE_STAMPS, "fake-stamps")                                                                  \
    X(SWAP_STAMPS, "swap-stamps")                                                                  \
    X(SCALE_CLOCK, "scale-clock")                                                                  \
    X(SCALE_DURATION, "scale-duration")                                                            \
    X(LASTS, "lasts")                                                                              \
    X(SLOWDOWN, "slowdown")                                                                        \
    X(TAKES, "takes")                                                                              \
    X(WATCHDOG, "watchdog")                                                                        \
    X(PROFILE, "profile")                                                                          \
    X(DEVICE_VERSION, "device-version")                                                            \
    X(UNITS, "units")                                                                              \
    X(CLOCK_MHZ, "clock-mhz")                                                                      \
    X(CACHE, "cache")                                                                              \
    X(LOCAL_MEMORY, "local-memory")                                                                \
    X(DEVICE_GROUP_LIMIT, "device-group-limit")                                                    \
    X(SIDES, "sides")                                                                              \
    X(WITH, "with")                                                                                \
    X(WITHOUT, "without")                                                                          \
    X(DEVICE_NAME, "device-name")                                                                  \
    X(DRIVER_VERSION, "driver-version")                                                            \
    X(PLATFORM_NAME, "platform-name")                                                              \
    X(PLATFORM_VERSION, "platform-version")                                                        \
    X(DEVICE_TYPE, "device-type")                                                                  \
    X(DISCRETE, "discrete")                                                                        \
    X(MAX_BUFFER, "max-buffer")                                                                    \
    X(MEMORY, "memory")                                                                            \
    X(ROOM, "room")                                                                                \
    X(ALIGNMENT, "alignment")                                                                      \
    X(EMBEDDED, "embedded")                                                                        \
    X(PCI_BUS, "pci-bus")                                                                          \
    X(NVIDIA, "nvidia")                                                                            \
    X(INTEL_MATRIX, "intel-matrix")                                                                \
    X(AMD, "amd")                                                                                  \
    X(GROUP_LIMIT, "group-limit")

#define AS_CONSTANT(name, word) name,
typedef enum { ACTIONS(AS_CONSTANT) ACTION_COUNT } action;

typedef struct {
    // The action's value: percent-decoded, so it may hold NULs, and as a number.
    const char *text;
    size_t text_bytes;
    double number;
    int64_t arg;  // the kernel argument that `flip` damages
    size_t place; // in $CLSWEEP_FAULTS, from 1; the rules of a profile share theirs
    action does;

    // Conditions. One that is NULL or ABSENT always holds.
    bool then;          // only once the rule before has fired
    bool here;          // with `then`: and only in the process in which it did
    const char *on;     // parts of calls' names, separated by commas
    const char *kernel; // the kernel's name
    int64_t size, device;
    int64_t least; // of the size; 0 always holds

    int64_t nth, from, every; // among the occasions that meet the conditions above, from 1
    int64_t one_in, seed;     // of those, a share that the seed picks
} rule;

// A call at which rules may fire.
typedef struct {
    const char *call;
    size_t size; // bytes, or work-items in the first dimension
    cl_kernel kernel;
} occasion;

// Ends the process on a rule that it does not understand.
void rules_load(void);

// Counts the occasion for each rule with this action, and logs those that fire to the file
// `fired`. Returns the last of them, or NULL.
const rule *fires(action does, occasion at);

// Later occasions concern this device, for the condition `device`.
void rules_concern(cl_device_id device);

// Adds a command that the watchdog stopped to the file `resets`.
void record_reset(occasion at, int64_t duration_ns);

// Adds "KIND +1" or "KIND -1" to the file `ledger`.
void ledger_add(const char *kind, int change);
