// What a buffer should hold, as a function of position, so that no reference copy is ever kept.
#pragma once

#include "base/base.h"
#include "patterns/spelling.h"

// Marks a host loop to be compiled for each vector unit, and chosen when the program starts.
#if defined(__x86_64__) && defined(__GLIBC__)
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif

#ifdef _OPENMP
#define PRAGMA(words) _Pragma(#words)
#define HAS_THREADS true
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is part of a pragma
#define PARALLEL_FOR(clauses) PRAGMA(omp parallel for schedule(static) clauses)
#else
#define HAS_THREADS false
#define PARALLEL_FOR(clauses)
#endif

// On a busy machine, waking the threads can take milliseconds.
#define WORTH_THREADS_BYTES (2 * MIB)

enum { PATTERN_CYCLE_BYTES = 128, PATTERN_BLOCK_WORDS = 4096 };

typedef struct pattern pattern;
struct pattern {
    // Writes 32-bit words `first` to `first + count`, at most PATTERN_BLOCK_WORDS of them. Called
    // from several threads at once.
    void (*generate)(const pattern *self, uint64_t first, size_t count, uint32_t *out);
    uint32_t seed;
    const void *context; // for a benchmark's own generator
    uint32_t cycle[PATTERN_CYCLE_BYTES / 4];
    // Optional. Defines the pattern as a function in a C program, and returns its name. Without it,
    // such a program reads the data from a file.
    const char *(*spell)(const pattern *self, spelling *out);
};

// `length` bytes over and over. It must be a power of two up to PATTERN_CYCLE_BYTES.
pattern pattern_repeating(const void *bytes, size_t length);
// Words that do not compress, and that differ within any 16 GiB.
pattern pattern_random(uint32_t seed);
// Like pattern_random, but with other words for each serial number.
pattern pattern_stamp(uint32_t serial);
// Floats of either sign from 2^-32 to 2^32, whose products and sums are exact to compare.
pattern pattern_floats(uint32_t seed);
// Word i is i + table[i % count]: what work-items leave when their results repeat, each marked as
// its own. The table must outlast the pattern.
pattern pattern_digests(const uint32_t *table, uint32_t count);

// Word `index` of pattern_random. kernels/prelude.cl has the same function.
static inline uint32_t random_word(uint32_t seed, uint64_t index) {
    uint32_t word = ((uint32_t)index + seed) * 0x9e3779b1U;
    word = (word ^ (word >> 15)) * 0x85ebca77U;
    return word ^ (word >> 13);
}

typedef union {
    uint32_t bits;
    float value;
} float_bits;

// Element `index` of pattern_floats.
static inline float random_float(uint32_t seed, uint64_t index) {
    const uint32_t word = random_word(seed, index);
    return (float_bits){.bits = (word & 0x9fffffffU) + (95U << 23)}.value;
}

bool pattern_repeats(const pattern *self);

// Equal for equal patterns, and never 0; but 0 for one with a context, which may change.
uint64_t pattern_identity(const pattern *self);

// These work on the `bytes` bytes at `memory`, which stand at `position` in the pattern, a
// multiple of 4. Large ranges use all threads.
void pattern_write(const pattern *self, int64_t position, int64_t bytes, void *memory);
// The offset from `memory` of the first byte that differs, or ABSENT.
int64_t pattern_mismatch(const pattern *self, int64_t position, int64_t bytes, const void *memory);

// A byte that is in neither the first nor the last stretch of `bytes` bytes of the pattern, and so
// nowhere in a repeating one: even one byte left unwritten will show.
uint8_t pattern_foreign_byte(const pattern *self, int64_t bytes);

// memcpy, by all threads.
void parallel_copy(void *to, const void *from, int64_t bytes);
// memset, by all threads. Where the processor can, it leaves the bytes in none of its caches.
void fill_past_caches(void *memory, uint8_t byte, int64_t bytes);
