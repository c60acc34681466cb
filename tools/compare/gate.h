// Turns a comparison of identical points into an exit status, and into JUnit XML.
#pragma once

#include "compare/model.h"

typedef struct {
    double fail_slower; // NAN unless it was given
    bool strict, show_hosts;
    const char *known_path, *junit_path; // optional
    // Hashes from that file: of a device's name, of a point that failed or was skipped, and of both
    // together. The owner frees it.
    numbering known;
} gate_settings;

bool gate_is_on(const gate_settings *settings);

// Reads the known failures. Ends the program, after a message, if that fails or the XML would
// replace an input or a result file.
void gate_prepare(gate_settings *settings);

// Says on standard error what it found. EXIT_FAILED_ROW when the gate trips, and EXIT_BAD_INPUT
// when there are too few repeats to tell.
exit_status gate(const comparison *c, const gate_settings *settings);

// The same where there is nothing to compare.
exit_status gate_trip(const gate_settings *settings, const char *why);
