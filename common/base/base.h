// What every file may assume: exit statuses, memory that cannot fail, and messages to the user.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define ORDER(a, b) (((a) > (b)) - ((a) < (b))) // for qsort
#define MAX(a, b) ((a) > (b) ? (a) : (b))
// Whether a walk through an array has not reached its end. An empty array may be NULL, to which C
// does not let even 0 be added.
#define WITHIN(item, items, count) ((count) > 0 && (item) < (items) + (count))
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

#define KIB INT64_C(1024)
#define MIB (KIB * KIB)
#define GIB (KIB * MIB)
#define MICROSECOND INT64_C(1000)
#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)

// A whole number that does not apply or was not measured. It is written as an empty cell.
#define ABSENT INT64_MIN

typedef enum {
    EXIT_OK = 0,
    EXIT_FAILED_ROW = 1, // also a gate that tripped
    EXIT_BAD_INPUT = 2,
    EXIT_UNAVAILABLE = 3, // no device, or output that cannot be written
    EXIT_NOTHING_TO_SHOW = 4,
} exit_status;

// First call of every main. Names the program in messages, and fixes numbers to the C locale and
// text to UTF-8, whatever the environment or a driver chooses. A later call only renames it.
void program_start(const char *name);
const char *program_name(void);

// Prints "program: message" on standard error, with control characters made visible.
void complain(const char *format, ...) PRINTF_LIKE(1);
_Noreturn void die(exit_status status, const char *format, ...) PRINTF_LIKE(2);

// These end the program when memory runs out. `allocate` returns zeroes.
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
char *duplicate(const char *string) __attribute__((returns_nonnull));
// Returns `items` with room for one more after `count`, if it has only ever grown this way.
void *room_for_one_more(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

// a * b and a + b for figures that are not negative, stopping at INT64_MAX.
int64_t saturating_product(int64_t a, int64_t b);
int64_t saturating_sum(int64_t a, int64_t b);

// Sorts the values. NAN when there are none.
double median_of(double *values, size_t count);

// A 64-bit hash that is the same on every machine. Chain calls through `seed`.
uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t length);
uint64_t hash_string(uint64_t seed, const char *string);
