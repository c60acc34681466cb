// What the library inside an application and `clsweep record` say to each other. The library only
// watches and reads. Whatever can fill a disk or go wrong happens in the command's process.
#pragma once

#include <stdatomic.h>

#include "base/base.h"

// Names the command's socket, in the abstract namespace.
#define SOCKET_VARIABLE "CLSWEEP_RECORD"
// A copy of OCL_ICD_FILENAMES as the command set it, with the library last.
#define DRIVERS_VARIABLE "CLSWEEP_RECORD_DRIVERS"

enum { MOST_DISTINCT = 4096, TALLY_SLOTS = 2 * MOST_DISTINCT, MOST_TIMES = 1024 };
enum { MOST_PARAMETERS = 64, NAME_BYTES = 256, WORD_BYTES = 64 };

// ---- Memory that all processes share. It outlasts an application that crashes.

typedef enum { CONTENTS_UNWANTED, CONTENTS_WANTED, CONTENTS_TAKEN } contents_state;

// Why the library could not stop to read a launch's memory.
typedef enum { OBSTACLE_NONE, OBSTACLE_USER_EVENT, OBSTACLE_CALLBACK } obstacle;

// Of one distinct launch. Starts as zeros.
typedef struct {
    _Atomic int64_t launches, bad_times;
    _Atomic int32_t error;                // of the last one that failed
    _Atomic uint32_t contents, obstacle;  // contents_state and obstacle
    _Atomic int64_t times_ns[MOST_TIMES]; // a uniform sample of the launches; 0 for none
} tally;

typedef struct {
    bool keeps_contents;
    int64_t skipped_launches;           // of each distinct one, before its contents are read
    _Atomic int64_t distinct, unlisted; // the second counts launches beyond MOST_DISTINCT
    _Atomic int64_t latest_slot;
    _Atomic uint64_t keys[TALLY_SLOTS]; // a hash table; 0 is free
    tally tallies[TALLY_SLOTS];
} scoreboard;

// ---- Conversations. Each has a connection of its own, on which the library sends parts. The
// command answers those that say so with one byte, which is 0 to end the conversation.

typedef enum {
    PART_HELLO,    // answered, along with the scoreboard's descriptor
    PART_SIGHTING, // a `sighting`; answered

    // The contents of a launch, in this order. A PART_REASON may end it after the first.
    PART_SLOT,     // an int64_t
    PART_RECIPE,   // parts of the last group
    PART_BINARY,   // only if the recipe does not do
    PART_VALUE,    // one for each PASSED_VALUE
    PART_CALL,     // a `call_note`; answered
    PART_CONTENTS, // one for each memory before the launch, and after PART_OUTCOME
    PART_READY,    // answered once all so far is on disk; also ends the outputs
    PART_OUTCOME,  // a string, which is empty unless the launch failed
    PART_REASON,   // a string: why the launch cannot be recorded

    // A recipe says how a program was made. Each PART_SOURCE ends one unit. All are strings.
    PART_FOLDER,
    PART_OPTIONS,
    PART_HEADER_NAME,
    PART_HEADER,
    PART_SOURCE,
    PART_OPAQUE, // in place of a source: the hash of a binary
    PART_LINK,   // its options
} part_kind;

// The bytes follow. A string includes its NUL.
typedef struct {
    uint64_t kind, bytes;
} part_head;

// Sizes beyond `dimensions` are 0, and so is a local size that the driver chooses.
typedef struct {
    int64_t dimensions, global[3], local[3], offset[3];
} launch_shape;

typedef struct {
    char name[NAME_BYTES], platform[NAME_BYTES], driver[NAME_BYTES];
    int64_t slot; // among its platform's devices
} device_note;

// The first of a distinct launch.
typedef struct {
    int64_t slot;
    uint64_t identity; // the same on any device and in any run
    char kernel[NAME_BYTES];
    launch_shape shape;
    int64_t largest_bytes;
    device_note device;
} sighting;

typedef enum { PASSED_VALUE, PASSED_LOCAL, PASSED_NULL, PASSED_MEMORY, PASSED_SAMPLER } passing;

// A parameter as the kernel declares it. Its type is empty where the driver does not tell.
typedef struct {
    char type[WORD_BYTES], name[WORD_BYTES];
    bool is_memory, is_read_only;
} declaration;

typedef struct {
    passing how;
    declaration declared;
    int64_t bytes;  // of a value or of local memory
    int64_t memory; // its place in call_note.memories
    struct {
        int addressing; // counted from CL_ADDRESS_NONE
        bool linear, normalized;
    } sampler;
} argument_note;

typedef struct {
    uint64_t root; // the same for a buffer and its sub-buffers
    int64_t offset, bytes;
    bool is_read_only;
    char pixel[WORD_BYTES]; // as a case has it: "normimage:uchar4". Empty for a buffer.
    int64_t sides[3];       // the depth is 0 in two dimensions
} memory_note;

typedef struct {
    launch_shape shape;
    size_t argument_count, memory_count;
    argument_note arguments[MOST_PARAMETERS];
    memory_note memories[MOST_PARAMETERS];
} call_note;
