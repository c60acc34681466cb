// The bandwidth of reading and writing a two-dimensional image, each pixel once.
#include <inttypes.h>

#include "measure/trial.h"
#include "opencl/image.h"
#include "sweep/workload.h"

extern const char image_cl[];

enum { READ, WRITE, SEED = 1 };

typedef struct {
    image picture;
    buffer *pixels; // the same, where the harness can write and check them
} image_state;

static int64_t pixel_count(const point *p) {
    return p->size / (4 * p->width);
}

// A row is 1 << this many pixels, the fewest that leave the image no taller than it is wide.
static int row_shift(const point *p) {
    int shift = 0;
    while ((INT64_C(1) << 2 * shift) < pixel_count(p)) {
        shift++;
    }
    return shift;
}

// Interleaved work-items stand up to 8 above one another, since a GPU keeps an image in tiles. In
// one row they write at a quarter of the speed.
static int64_t stack_rows(const point *p) {
    const int64_t steps_down = (pixel_count(p) >> row_shift(p)) / p->unroll;
    return p->layout == LAYOUT_INTERLEAVED ? MIN(8, steps_down & -steps_down) : 1;
}

// What each work-item of `read` adds up. kernels/image.cl says which pixels it takes.
VECTORISED static void generate_pixel_sums(const pattern *self, uint64_t first, size_t count,
                                           uint32_t *out) {
    const point *const p = self->context;
    const int shift = row_shift(p);
    const uint32_t rows = (uint32_t)stack_rows(p);
    const uint32_t width = (uint32_t)p->width;
    const uint32_t unroll = (uint32_t)p->unroll;
    const bool interleaved = p->layout == LAYOUT_INTERLEAVED;
    uint32_t start[PATTERN_BLOCK_WORDS];
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        const uint32_t item = (uint32_t)first + i;
        const uint32_t stack = item / rows;
        const uint32_t y = (stack >> shift) * unroll * rows + item % rows;
        start[i] =
            width * (interleaved ? (y << shift) + (stack & ((1U << shift) - 1)) : item * unroll);
        out[i] = 0;
    }
    const uint32_t step_words = width * (interleaved ? rows << shift : 1);
    for (uint32_t word = 0; word < unroll * width; word++) {
        const uint32_t seed = SEED + word / width * step_words + word % width;
        for (size_t i = 0; i < count; i++) {
            out[i] += random_word(seed, start[i]);
        }
    }
}

static const char *spell_pixel_sums(const pattern *self, spelling *out) {
    const point *const p = self->context;
    text pixel = {0};
    if (p->layout == LAYOUT_INTERLEAVED) {
        text_printf(
            &pixel,
            "rows = %" PRId64 ", columns = %" PRId64 ", stack = i / rows;\n"
            "    const size_t pixel = ((stack / columns * steps + step) * rows + i %% rows) "
            "* columns + stack %% columns",
            stack_rows(p), INT64_C(1) << row_shift(p));
    } else {
        text_add(&pixel, "pixel = i * steps + step");
    }
    const char *const name =
        spell_function(out, "sums",
                       "const size_t steps = %" PRId64 ", lanes = %" PRId64 ";\n"
                       "cl_uint sum = 0;\n"
                       "for (size_t step = 0; step < steps; step++) {\n"
                       "    const size_t %s;\n"
                       "    for (size_t lane = 0; lane < lanes; lane++) sum += random_word(%d, "
                       "pixel * lanes + lane);\n"
                       "}\n"
                       "return sum;",
                       p->unroll, p->width, pixel.bytes, SEED);
    text_free(&pixel);
    return name;
}

static void plan_sides(plan *out) {
    const point *const p = &out->p;
    const int64_t columns = INT64_C(1) << row_shift(p);
    const int64_t rows = pixel_count(p) / columns;
    const int64_t band = p->layout == LAYOUT_INTERLEAVED ? p->unroll : 1;
    const int64_t *const most = out->device->max_image_sides;
    if (pixel_count(p) % columns != 0 || rows % band != 0) {
        plan_skip(out, "%" PRId64 " pixels do not divide into bands of %" PRId64 " x %" PRId64,
                  pixel_count(p), columns, band);
    } else if (columns > most[0] || rows > most[1]) {
        plan_skip(out,
                  "needs an image of %" PRId64 " x %" PRId64
                  " pixels, and the device's largest is %" PRId64 " x %" PRId64,
                  columns, rows, most[0], most[1]);
    } else if (pixel_count(p) > UINT32_MAX) {
        plan_skip(out, "the image is above the limit of 2^32 pixels");
    }
}

static void plan_point(plan *out) {
    point *const p = &out->p;
    p->data = DATA_RANDOM;
    if (!(out->device->traits & TRAIT_IMAGES)) {
        plan_skip(out, "the device has no images");
    } else if (p->width > 4) {
        plan_skip(out, "a pixel has 1, 2 or 4 channels, not %" PRId64, p->width);
    }
    plan_shape(out, 1, false);
    if (out->skip.length > 0) {
        return;
    }
    plan_sides(out);
    plan_buffer(out, MEMORY_DEVICE, p->size); // the image
    out->notes |= unroll_loops(p, MOST_LOADING_STEPS) ? NOTE_LOOPED : 0;
    if (p->variant == READ) {
        plan_buffer(out, MEMORY_DEVICE, 4 * p->global);
        out->bytes_moved += 4 * p->global;
    }
}

static void source(const plan *planned, text *out) {
    const point *const p = &planned->p;
    text_printf(out, "#define READS %d\n#define ROWS %" PRId64 "\n#define SEED %d\n",
                p->variant == READ, stack_rows(p), SEED);
    unroll_kernel(out, image_cl, planned, p->layout == LAYOUT_INTERLEAVED, MOST_LOADING_STEPS);
}

static void setup_picture(trial *t, image_state *s) {
    static const cl_channel_order ORDERS[] = {[1] = CL_R, [2] = CL_RG, [4] = CL_RGBA};
    const int shift = row_shift(t->p);
    s->picture = image_create(&t->cl, (cl_image_format){ORDERS[t->p->width], CL_UNSIGNED_INT32},
                              (size_t)1 << shift, (size_t)pixel_count(t->p) >> shift, 1);
    trial_build(t, "clsweep_image");
    kernel_add_image(&t->cl, &t->kernel, &s->picture);
    trial_add_uint(t, shift);
}

static void store_pixels(trial *t, void *state) {
    const image_state *const s = state;
    image_store(&t->cl, &s->picture, s->pixels);
}

static void fetch_pixels(trial *t, void *state) {
    const image_state *const s = state;
    image_fetch(&t->cl, &s->picture, s->pixels);
}

static void setup_read(trial *t, void *state) {
    image_state *const s = state;
    const point *const p = t->p;
    s->pixels = trial_input(t, MEMORY_DEVICE, p->size, pattern_random(SEED));
    buffer *const sums =
        trial_output(t, MEMORY_DEVICE, 4 * p->global,
                     (pattern){generate_pixel_sums, .context = p, .spell = spell_pixel_sums});
    setup_picture(t, s);
    trial_add_buffer(t, sums);
    store_pixels(t, s);
}

static void setup_write(trial *t, void *state) {
    image_state *const s = state;
    s->pixels = trial_output(t, MEMORY_DEVICE, t->p->size, pattern_random(SEED));
    setup_picture(t, s);
}

#define AXES_USED (SHAPE_AXES | HAS(AXIS_LAYOUT))

static const variant VARIANTS[] = {
    [READ] = {"read", AXES_USED, setup_read, trial_launch},
    // The poison travels into the image before each run, and the result comes out after it.
    [WRITE] = {"write", AXES_USED, setup_write, trial_launch, store_pixels, .verify = fetch_pixels},
    {0},
};

#define CPU_SHAPE .layout = "blocked", .unroll = "16", .local = "32"

static const grid DEFAULTS[] = {
    {GPU_ONLY, "read", {.layout = "interleaved", .unroll = "16", .local = "256"}},
    {GPU_ONLY | FULL_ONLY, "read", {.layout = "interleaved", .unroll = "32", .local = "64,256"}},
    {GPU_ONLY | FULL_ONLY, "write", {.layout = "interleaved", .unroll = "1", .local = "64,256"}},
    {CPU_ONLY | FULL_ONLY, NULL, {CPU_SHAPE}},
    {CPU_ONLY | QUICK_ONLY, "read", {CPU_SHAPE}},
};

const benchmark image_benchmark = {
    NAMED_BY_THE_BUILD,
    .examples = (const char *const[]){"clsweep-image -d gpu", "The bandwidth of images.",
                                      "clsweep-image --variant read --size 256M --width 1,2,4",
                                      "Reads, by the channels in a pixel.", NULL},
    .description = "A pixel is --width channels of 32 bits: 1, 2 or 4. A work-item takes --unroll "
                   "pixels, so any "
                   "two of --size, --global and --unroll fix the third.",
    .variants = VARIANTS,
    .usual = {.size = "large", .width = "4"},
    GRIDS(DEFAULTS),
    .any_two_fix_the_third = true,
    .state_bytes = sizeof(image_state),
    .plan = plan_point,
    .source = source,
};
