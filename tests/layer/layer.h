// The parts of the fault layer. Each keeps a copy of `table` to call, and puts its own functions in
// the places of some.
#pragma once

#include "os/test_clock.h"
#include "rules.h"

void mapping_install(cl_icd_dispatch *table);       // memory that is not shared with the host
void open_maps_install(cl_icd_dispatch *table);     // what is undefined while a mapping is open
void vendors_install(cl_icd_dispatch *table);       // the extensions and profiles of other devices
void commands_install(cl_icd_dispatch *table);      // commands that succeed and do the wrong thing
void imitated_time_install(cl_icd_dispatch *table); // a slow device, and its watchdog
void clocks_install(cl_icd_dispatch *table);        // event times
void devices_install(cl_icd_dispatch *table);       // names, versions and limits
void calls_install(cl_icd_dispatch *table);         // calls that fail, crash or hang; the ledger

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

// Makes the event of a command that was accepted and then failed.
cl_int enqueue_failure(cl_command_queue queue, cl_event *event);
cl_event user_event(cl_command_queue queue);

// The rules that `profile=NAME` stands for, or NULL.
const char *profile_rules(const char *name);

// This process's clock. Without CLSWEEP_TEST_CLOCKS, only the layer goes by it.
extern test_clock *own_clock;

// For the functions that calls.def makes. Parameters are named a, b, c ... in order.
#define TAKES_1(A) A a
#define TAKES_2(A, B) A a, B b
#define TAKES_3(A, B, C) A a, B b, C c
#define TAKES_4(A, B, C, D) A a, B b, C c, D d
#define TAKES_5(A, B, C, D, E) A a, B b, C c, D d, E e
#define TAKES_6(A, B, C, D, E, F) A a, B b, C c, D d, E e, F f
#define TAKES_8(A, B, C, D, E, F, G, H) A a, B b, C c, D d, E e, F f, G g, H h
#define TAKES_9(A, B, C, D, E, F, G, H, I) TAKES_8(A, B, C, D, E, F, G, H), I i
#define PASSES_1 a
#define PASSES_2 a, b
#define PASSES_3 a, b, c
#define PASSES_4 a, b, c, d
#define PASSES_5 a, b, c, d, e
#define PASSES_6 a, b, c, d, e, f
#define PASSES_8 PASSES_6, g, h
#define PASSES_9 PASSES_8, i
#define WAIT_LIST cl_uint waits, const cl_event *wait_list, cl_event *event
