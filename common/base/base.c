#include "base/base.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"

static const char *current_name = "clsweep";

void program_start(const char *name) {
    static bool started;
    current_name = name;
    if (!started) {
        os_start_program();
    }
    started = true;
}

const char *program_name(void) {
    return current_name;
}

static void *or_out_of_memory(void *memory) {
    if (!memory) {
        fprintf(stderr, "%s: out of memory\n", current_name);
        _Exit(EXIT_UNAVAILABLE);
    }
    return memory;
}

void *allocate(size_t count, size_t size) {
    return or_out_of_memory(calloc(MAX(count, 1), MAX(size, 1)));
}

void *reallocate(void *memory, size_t count, size_t size) {
    size_t bytes = 0;
    return or_out_of_memory(
        __builtin_mul_overflow(MAX(count, 1), size, &bytes) ? NULL : realloc(memory, bytes));
}

void *room_for_one_more(void *items, size_t count, size_t size) {
    const bool full = (count & (count - 1)) == 0;
    return full || !items ? reallocate(items, MAX(2 * count, 1), size) : items;
}

char *duplicate(const char *string) {
    return or_out_of_memory(strdup(string));
}

int64_t saturating_product(int64_t a, int64_t b) {
    int64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

int64_t saturating_sum(int64_t a, int64_t b) {
    int64_t sum = 0;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

static int by_value(const void *a, const void *b) {
    return ORDER(*(const double *)a, *(const double *)b);
}

double median_of(double *values, size_t count) {
    if (count == 0) {
        return NAN;
    }
    qsort(values, count, sizeof *values, by_value);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t length) {
    // FNV-1a, with the high half folded down because tables index by the low bits.
    uint64_t hash = seed ^ UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
    return hash ^ (hash >> 32);
}

uint64_t hash_string(uint64_t seed, const char *string) {
    return hash_bytes(seed, string, strlen(string) + 1);
}
