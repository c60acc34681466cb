// clEnqueueFillBuffer, whose speed depends on the pattern's width far more than one would think.
#include <inttypes.h>

#include "measure/trial.h"

// Longer fills have hung one driver, and made it stop early while reporting success.
#define MOST_FILL_BYTES GIB

static bool no_split;

typedef struct {
    span *pieces;
    size_t count;

    unsigned char cycle[PATTERN_CYCLE_BYTES];
} fill_state;

// Distinct bytes, none of them 0: a driver can turn any other pattern into a narrower one.
static void make_cycle(const point *p, unsigned char cycle[PATTERN_CYCLE_BYTES]) {
    const uint32_t value = (uint32_t)p->value;
    for (size_t i = 0; i < PATTERN_CYCLE_BYTES; i++) {
        cycle[i] =
            p->value == ABSENT ? (unsigned char)(i + 1) : ((const unsigned char *)&value)[i % 4];
    }
}

static void plan_point(plan *out) {
    const point *const p = &out->p;
    const int64_t width = p->pattern_bytes;
    if (width > PATTERN_CYCLE_BYTES || (width & (width - 1)) != 0) {
        plan_skip(out, "a pattern of %" PRId64 " bytes is not 1, 2, 4 ... 128 bytes long", width);
    } else if (p->size % width != 0 || p->offset % width != 0) {
        plan_skip(out,
                  "size %" PRId64 " and offset %" PRId64 " must divide by the pattern's %" PRId64
                  " bytes",
                  p->size, p->offset, width);
    } else if (p->value != ABSENT && width < 4 && (p->value < 0 || p->value >> (8 * width) != 0)) {
        plan_skip(out, "value %" PRId64 " does not fit a %" PRId64 "-byte pattern", p->value,
                  width);
    }
    plan_device_side_only(out);
    plan_buffer(out, (memory_kind)p->memory, p->offset + p->size);
    plan_footprint(out, p->size);
    out->p.data = DATA_CONSTANT;
    out->bytes_moved = p->size;
    out->events = COMMANDS_TRANSFER;
    if (p->offset + p->size > MOST_FILL_BYTES && no_split) {
        params_add(&out->params, "split", "no");
        text_add(&out->arguments, " --no-split");
    } else if (p->size > MOST_FILL_BYTES) {
        out->notes |= NOTE_SPLIT;
    }
}

static void setup(trial *t, void *state) {
    fill_state *const fill = state;
    const point *const p = t->p;
    make_cycle(p, fill->cycle);
    const span all = {trial_buffer(t, p->memory, p->offset + p->size), p->offset, p->size};
    const int64_t most = no_split ? all.bytes : MOST_FILL_BYTES;
    trial_expect(t, (expectation){all, pattern_repeating(fill->cycle, (size_t)p->pattern_bytes)});
    fill->pieces = scope_own(&t->cl, release_allocation,
                             allocate((size_t)(all.bytes / most + 1), sizeof(span)));
    for (int64_t done = 0; done < all.bytes; done += most) {
        const span piece = {all.buffer, all.offset + done, MIN(most, all.bytes - done)};
        // Far into a buffer, even a shorter fill has failed. A sub-buffer keeps the offset small.
        const bool far = !no_split && piece.offset + piece.bytes > MOST_FILL_BYTES;
        fill->pieces[fill->count++] = far ? span_in_sub_buffer(&t->cl, piece) : piece;
    }
}

static void run(trial *t, void *state) {
    const fill_state *const fill = state;
    for (size_t i = 0; i < fill->count; i++) {
        enqueue_fill(&t->cl, fill->pieces[i], fill->cycle, (size_t)t->p->pattern_bytes,
                     scope_event(&t->cl));
    }
}

static const variant VARIANTS[] = {
    {"fill",
     HAS(AXIS_SIZE) | HAS(AXIS_MEMORY) | HAS(AXIS_VALUE) | HAS(AXIS_OFFSET) |
         HAS(AXIS_PATTERN_BYTES),
     setup, run},
    {0},
};

static const grid DEFAULTS[] = {
    {FULL_ONLY, NULL, {.pattern_bytes = "1..128"}},
    {FULL_ONLY, NULL, {.size = "4K..large*4", .pattern_bytes = "4,16"}},
    {QUICK_ONLY, NULL, {.pattern_bytes = "4,16,128"}},
    // Drivers have failed off a 4-byte boundary, and in the last part of a word.
    {AS_IT_IS_ONLY, NULL, {.size = "4098", .offset = "0,2", .pattern_bytes = "2"}},
    {AS_IT_IS_ONLY, NULL, {.size = "4098", .offset = "1", .pattern_bytes = "1"}},
};

const benchmark fill_benchmark = {
    NAMED_BY_THE_BUILD,
    .examples =
        (const char *const[]){
            "clsweep-fill -d gpu", "Every pattern width, and a range of sizes.",
            "clsweep-fill --size 256M --pattern-bytes 4 --offset 0,4,64 --memory device,svm-coarse",
            "What alignment and the kind of memory cost.", NULL},
    .description = "Rows have the same bytes, memory and data columns as clsweep-memset's, so the "
                   "two compare directly.",
    .options = (const option[]){{"no-split", 0, NULL,
                                 "Fill over 1 GiB with one command. This can hang a GPU.",
                                 option_flag, &no_split, .of_point = true},
                                {0}},
    .variants = VARIANTS,
    .usual = {.size = "large", .memory = "device", .offset = "0"},
    GRIDS(DEFAULTS),
    .state_bytes = sizeof(fill_state),
    .plan = plan_point,
};
