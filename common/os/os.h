// Everything clsweep asks of the operating system. It has two sets of files, posix_*.c and
// windows_*.c. Unless it says otherwise, a function that fails returns false or -1 and leaves
// errno.
#pragma once

#include <stdio.h>

#include "base/text.h"

// ---- The host (*_host.c)

int64_t os_now_ns(void); // monotonic
uint64_t os_random(void);
void os_host_name(text *out);
void os_description(text *out); // "Debian GNU/Linux 12 (bookworm), Linux 6.1.0 x86_64"
void os_cpu_name(text *out);
int64_t os_processor_count(void);        // that this process may use
int64_t os_cache_bytes(void);            // the largest CPU cache, or 0
int64_t os_available_memory_bytes(void); // within container limits; INT64_MAX when unknown
// Page-aligned memory that goes back to the system when unmapped. NULL on failure.
void *os_map_memory(size_t bytes);
void os_unmap_memory(void *memory, size_t bytes);
void os_return_freed_memory(void); // which malloc keeps for reuse

// A function of a library that is already loaded, or NULL. Cast it to its real type.
typedef void (*os_function)(void);
os_function os_loaded_function(const char *library, const char *name);
// The same of NVIDIA's management library, which is loaded if the driver has installed it.
os_function os_nvml_function(const char *name);

// ---- Files (*_file.c)

// Moves standard output to a private stream and points descriptor 1 at standard error, so that
// nothing a driver prints lands among the results.
FILE *os_take_stdout(void);
// Drops what is written to standard error, until os_unmute_errors gets the result of this.
int os_mute_errors(void);
void os_unmute_errors(int kept);
int os_terminal_columns(FILE *stream); // 0 when it is no terminal

size_t os_folder_length(const char *path); // up to the file's own name
// Adds `part`, with _ for each character that this system refuses in a file's name.
void os_add_to_file_name(text *out, const char *part);
bool os_is_absolute(const char *path);
// Adds another name for `path`, with no spaces or quotes, that lasts as long as this process.
void os_plain_name(const char *path, text *out);
int os_open_for_reading(const char *path);
int64_t os_file_bytes(int descriptor); // 0 for a pipe or a device
int64_t os_stream_bytes(FILE *stream);
bool os_append(int descriptor, const void *bytes, size_t length);
void os_cut_back(int descriptor, int64_t bytes); // as far as the file allows; keeps errno
FILE *os_read_from_start(int descriptor);        // the caller closes both
bool os_read_at(int descriptor, void *bytes, size_t length, int64_t offset);
bool os_write_at(int descriptor, const void *bytes, size_t length, int64_t offset);
int os_scratch_file(void);     // in os_temporary_folder; has no name; workers share it
FILE *os_scratch_stream(void); // likewise, to write and then read
const char *os_temporary_folder(void);
const char *os_shared_folder(void); // the same for every user and job on this host
void os_close(int descriptor);

// Advisory locks, which end with the process. os_open_lock's file is shared between users.
int os_open_lock(const char *path);
bool os_lock(int descriptor, bool wait);

// A file that is open for reading and appending, and that nobody else holds.
typedef struct {
    int descriptor;
    int lock; // where the system needs a descriptor of its own for that, else -1
} os_held_file;

// Creates the file if need be, and waits for its holder. Should the holder replace it, this gets
// the new one. A pipe or a device is opened for writing only, which waits for a pipe's reader.
bool os_hold(os_held_file *file, const char *path);
void os_let_go(os_held_file *file);  // keeps errno
bool os_is_stream(const char *path); // a pipe or a device

// ---- Processes (*_process.c)

typedef struct {
    int id; // 0 when none is running
    int channel;
    int family; // where the system needs a descriptor to end the child's own children
} os_process;

typedef struct {
    const char *path;               // NULL for the running program
    char *const *arguments;         // from the program's name on; ends with NULL
    const string_list *environment; // NAME=VALUE, on top of this process's own
} os_launch;

// Starts a child that cannot outlive this process, and that leaves the signals to stop to it. Both
// ends get a two-way channel.
bool os_start(os_process *child, const os_launch *launch);
// The child's end of that channel, or -1 in a process that os_start did not start. Call it once.
int os_channel_to_parent(void);
// Lets children use the descriptor, under the same number.
void os_share_with_children(int descriptor);
// Closes the channel, gives the child `patience_ns` to end, kills whatever is left of it and its
// own children, and describes the end in `how` (optional): "killed by SIGSEGV".
// Returns whether it exited by itself with status 0, or there was none.
bool os_stop(os_process *child, int64_t patience_ns, text *how);
bool os_has_ended(const os_process *child);
int64_t os_hung_in_test_ns(const os_process *child); // see test_clock.h

bool os_send(int channel, const void *bytes, size_t length);
// The number of bytes read: 0 at the end, -1 when nothing came within `patience_ns` or a signal
// interrupted the wait. A negative descriptor just waits.
int64_t os_receive(int descriptor, void *bytes, size_t capacity, int64_t patience_ns);

// Whether a write to the stream would wait for its reader. Windows cannot tell.
bool os_is_stalled(FILE *stream);

// From here on, SIGINT, SIGTERM and SIGHUP are noted instead of fatal, once each, and a closed
// pipe or a file-size limit is an ordinary write error.
void os_catch_signals(void);
int os_caught_signal(void); // 0 when none
void os_forget_signal(void);
_Noreturn void os_die_of_signal(int signal_number);

// The folder that holds the running program.
bool os_program_folder(text *out);
// Replaces this process with `path`. Returns only on failure.
void os_replace_process(const char *path, char *const *arguments);

// ---- Output files and helper programs (*_output.c)

// A file that takes the place of its path only once it is whole. It gets the old one's mode, and
// a symbolic link stays. One may be open at a time, and a signal that ends the program removes it.
typedef struct {
    FILE *stream;
    char *path, *draft_path; // NULL when `stream` writes straight to a device or a pipe
} os_draft;

bool os_draft_open(os_draft *draft, const char *path);
// Both close the stream and free the draft. After a failure the old file is as it was.
bool os_draft_commit(os_draft *draft);
void os_draft_discard(os_draft *draft);
// Commits the draft of a file that is held, and lets go of that.
bool os_draft_commit_over(os_draft *draft, os_held_file *old);

bool os_make_folders(const char *path);          // with its parents; one that exists is fine
bool os_same_path(const char *a, const char *b); // whether both name one existing file
bool os_list_folder(const char *path, string_list *names); // in no order

// Runs a program from PATH, with no shell, on `input`, and adds what it prints to `output` and
// `errors`. Returns its exit status, or 128 plus a signal, or one of these. A program is killed
// if it takes longer than `patience_ns`, or outlives this one.
enum { OS_NOT_STARTED = -1, OS_TOO_SLOW = -2 };
int os_filter(const char *const *arguments, const text *input, text *output, text *errors,
              int64_t patience_ns);
