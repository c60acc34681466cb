// Tells what a journal holds: as rows, and as a summary for people.
#pragma once

#include "job/files.h"
#include "job/row.h"
#include "recorder/application.h"

// A row for each distinct launch. `devices` are those of this machine.
void account_write_rows(const journal *j, const device_list *devices, const run_facts *facts,
                        const char *label, output_files *files);

// On standard error: the kernels by their share of the time, and what was or was not recorded.
void account_print(const journal *j, ending end, bool quiet);
