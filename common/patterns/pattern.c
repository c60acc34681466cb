#include "patterns/pattern.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define BLOCK_BYTES ((int64_t)PATTERN_BLOCK_WORDS * 4)

static void generate_cycle(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    size_t done = MIN(count, COUNT_OF(self->cycle));
    for (size_t i = 0; i < done; i++) {
        out[i] = self->cycle[(first + i) % COUNT_OF(self->cycle)];
    }
    for (; done < count; done *= 2) {
        memcpy(out + done, out, MIN(done, count - done) * sizeof *out);
    }
}

static const char *spell_repeating(const pattern *self, spelling *out) {
    char name[32] = "repeated";
    if (memcmp(self->cycle, self->cycle + 1, sizeof self->cycle - sizeof *self->cycle) == 0) {
        snprintf(name, sizeof name, "all_%08" PRIx32, self->cycle[0]);
    }
    return spell_cycle(out, name, self->cycle, COUNT_OF(self->cycle), "");
}

pattern pattern_repeating(const void *bytes, size_t length) {
    pattern repeating = {.generate = generate_cycle, .spell = spell_repeating};
    for (size_t at = 0; at < sizeof repeating.cycle; at += length) {
        memcpy((char *)repeating.cycle + at, bytes, length);
    }
    return repeating;
}

bool pattern_repeats(const pattern *self) {
    return self->generate == generate_cycle;
}

VECTORISED static void fill_random(uint32_t seed, size_t count, uint32_t *out) {
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        out[i] = random_word(seed, i);
    }
}

static void generate_random(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    fill_random(self->seed + (uint32_t)first, count, out);
}

static const char *spell_random(const pattern *self, spelling *out) {
    return spell_function(out, "noise", "return random_word(%#" PRIx32 ", i);", self->seed);
}

pattern pattern_random(uint32_t seed) {
    return (pattern){.generate = generate_random, .seed = seed, .spell = spell_random};
}

static const char *spell_stamp(const pattern *self, spelling *out) {
    (void)self;
    return spell_function(out, "fresh_noise", "return random_word(run * 0x10001U, i);");
}

pattern pattern_stamp(uint32_t serial) {
    return (pattern){.generate = generate_random, .seed = serial * 0x10001U, .spell = spell_stamp};
}

VECTORISED static void fill_floats(uint32_t seed, size_t count, uint32_t *out) {
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        out[i] = (float_bits){.value = random_float(seed, i)}.bits;
    }
}

static void generate_floats(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    fill_floats(self->seed + (uint32_t)first, count, out);
}

static const char *spell_floats(const pattern *self, spelling *out) {
    return spell_function(out, "floats",
                          "return (random_word(%#" PRIx32 ", i) & 0x9fffffff) + (95U << 23);",
                          self->seed);
}

pattern pattern_floats(uint32_t seed) {
    return (pattern){.generate = generate_floats, .seed = seed, .spell = spell_floats};
}

static void generate_digests(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    const uint32_t *const table = self->context;
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        out[i] = (uint32_t)first + i + table[((uint32_t)first + i) % self->seed];
    }
}

static const char *spell_digests(const pattern *self, spelling *out) {
    return spell_cycle(out, "digests", self->context, self->seed, "(cl_uint)i + ");
}

pattern pattern_digests(const uint32_t *table, uint32_t count) {
    return (pattern){
        .generate = generate_digests, .seed = count, .context = table, .spell = spell_digests};
}

uint64_t pattern_identity(const pattern *self) {
    const uint64_t hash = hash_bytes(self->seed, &self->generate, sizeof self->generate);
    return self->context ? 0 : hash_bytes(hash, self->cycle, sizeof self->cycle) | 1;
}

static void generate_block(const pattern *self, int64_t position, size_t bytes, uint32_t *block) {
    self->generate(self, (uint64_t)position / 4, (bytes + 3) / 4, block);
}

void pattern_write(const pattern *self, int64_t position, int64_t bytes, void *memory) {
    PARALLEL_FOR(if (bytes >= WORTH_THREADS_BYTES))
    for (int64_t at = 0; at < bytes; at += BLOCK_BYTES) {
        _Alignas(64) uint32_t block[PATTERN_BLOCK_WORDS];
        const size_t length = (size_t)MIN(BLOCK_BYTES, bytes - at);
        generate_block(self, position + at, length, block);
        memcpy((char *)memory + at, block, length);
    }
}

int64_t pattern_mismatch(const pattern *self, int64_t position, int64_t bytes, const void *memory) {
    int64_t first = INT64_MAX;
    PARALLEL_FOR(if (bytes >= WORTH_THREADS_BYTES) reduction(min : first))
    for (int64_t at = 0; at < bytes; at += BLOCK_BYTES) {
        _Alignas(64) uint32_t block[PATTERN_BLOCK_WORDS];
        const size_t length = (size_t)MIN(BLOCK_BYTES, bytes - at);
        const unsigned char *const found = (const unsigned char *)memory + at;
        if (at > first) {
            continue;
        }
        generate_block(self, position + at, length, block);
        if (memcmp(found, block, length) != 0) {
            size_t same = 0;
            while (same + 1 < length && found[same] == ((const unsigned char *)block)[same]) {
                same++;
            }
            first = MIN(first, at + (int64_t)same);
        }
    }
    return first == INT64_MAX ? ABSENT : first;
}

uint8_t pattern_foreign_byte(const pattern *self, int64_t bytes) {
    enum { HEAD = PATTERN_CYCLE_BYTES, TAIL = 64 };
    unsigned char ends[HEAD + TAIL + 4] = {0};
    const int64_t tail_start = MAX(0, bytes - TAIL) / 4 * 4;
    pattern_write(self, 0, MIN(bytes, HEAD), ends);
    pattern_write(self, tail_start, bytes - tail_start, ends + HEAD);
    uint8_t byte = 0xa5;
    while (memchr(ends, byte, sizeof ends)) {
        byte++;
    }
    return byte;
}

void parallel_copy(void *to, const void *from, int64_t bytes) {
    const int64_t piece = 64 * KIB;
    PARALLEL_FOR(if (bytes >= 4 * piece))
    for (int64_t at = 0; at < bytes; at += piece) {
        memcpy((char *)to + at, (const char *)from + at, (size_t)MIN(piece, bytes - at));
    }
}

void fill_past_caches(void *memory, uint8_t byte, int64_t bytes) {
    PARALLEL_FOR(if (bytes >= WORTH_THREADS_BYTES))
    for (int64_t at = 0; at < bytes; at += BLOCK_BYTES) {
        unsigned char *next = (unsigned char *)memory + at;
        const unsigned char *const end = next + MIN(BLOCK_BYTES, bytes - at);
#ifdef __SSE2__
        for (; next < end && (uintptr_t)next % 16 != 0; next++) {
            *next = byte;
        }
        for (; end - next >= 16; next += 16) {
            _mm_stream_si128((void *)next, _mm_set1_epi8((char)byte));
        }
        _mm_sfence();
#endif
        memset(next, byte, (size_t)(end - next));
    }
}
