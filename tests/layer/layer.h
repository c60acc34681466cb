// The parts of the fault layer. Each keeps a copy of `table` to call, and puts its own functions in
// the places of some.
#pragma once

#include "rules.h"

void mapping_install(cl_icd_dispatch *table);   // memory that is not shared with the host
void open_maps_install(cl_icd_dispatch *table); // what is undefined while a mapping is open
void vendors_install(cl_icd_dispatch *table);   // the extensions and profiles of other devices
void commands_install(cl_icd_dispatch *table);  // commands that succeed and do the wrong thing
void clocks_install(cl_icd_dispatch *table);    // event times
void devices_install(cl_icd_dispatch *table);   // names, versions and limits
void calls_install(cl_icd_dispatch *table);     // calls that fail, crash or hang; the ledger

// The driver itself, for what the layer does on its own behalf.
extern cl_icd_dispatch driver;

// How much of a command's work to do: all, half (`shorten`) or none (`drop`).
size_t share_to_do(occasion at);

// Where a command writes: `offset` bytes into a buffer, or into host memory if there is none.
typedef struct {
    cl_mem buffer;
    size_t offset;
    void *host;
} destination;

// Applies any `flip` rule to a command that was just enqueued with the result `code`.
cl_int after_command(occasion at, cl_command_queue queue, destination to, cl_int code);

// Stands in for a command that is left out.
cl_int enqueue_nothing(cl_command_queue queue, cl_event *event);

// Answers a clGet...Info query with `size` bytes.
cl_int answer(const void *bytes, size_t size, size_t capacity, void *value, size_t *size_out);
