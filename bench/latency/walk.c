#include "latency/walk.h"

#include <inttypes.h>
#include <math.h>

#include "latency/edges.h"
#include "sweep/workload.h"

// A block is 32 pages, which any processor's first translation cache holds.
enum { PAGE_BYTES = 4096, BLOCK_WORDS = 32 * PAGE_BYTES / 4 };
enum { WORD_CHOICES = 8, SEED = 2 };

static uint32_t line_words_on(const device_info *device) {
    return device_is_processor(device) ? 16 : 32;
}

void walk_add_macros(const device_info *device, text *source) {
    text_printf(source, "#define WALK_WORD_CHOICES %d\n", WORD_CHOICES);
    text_printf(source,
                "#define WALK_LINE_WORDS %" PRIu32 "\n#define WALK_BLOCK_LINES %" PRIu32 "U\n",
                line_words_on(device), BLOCK_WORDS / line_words_on(device));
}

// Each launch finds a compute unit's own caches cold, so a set that may fit them needs many laps.
static int64_t loads_for(const device_info *device, int64_t bytes) {
    const int64_t own_bytes = effort_on(device, (effort){.gpu = 512 * KIB, .processor = 2 * MIB});
    const int64_t few =
        effort_on(device, (effort){.gpu = 4096, .processor = 8192, .simulator = 2048});
    const int64_t many = effort_on(device, (effort){.gpu = 1 << 16, .processor = 1 << 17});
    const int64_t laps = power_of_two_from(32 * bytes / 4 / line_words_on(device));
    return bytes <= own_bytes ? MIN(MAX(laps, many / 4), many) : few;
}

void walk_plan(plan *out) {
    const int64_t size = out->p.size;
    if (size < SMALLEST_SET_BYTES || size != power_of_two_from(size)) {
        plan_skip(out, "the largest set must be a power of two from 4 KiB, not %" PRId64, size);
    } else {
        out->operations = loads_for(out->device, size);
    }
}

static uint32_t choice_at(uint32_t word) {
    return random_word(SEED, word) % WORD_CHOICES;
}

VECTORISED static void generate_choices(const pattern *self, uint64_t first, size_t count,
                                        uint32_t *out) {
    (void)self;
    for (uint32_t i = 0; i < (uint32_t)count; i++) {
        out[i] = choice_at((uint32_t)first + i);
    }
}

static void generate_sum(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    (void)first;
    for (size_t i = 0; i < count; i++) {
        out[i] = ((const walk_state *)self->context)->sum;
    }
}

static void generate_first(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    (void)first;
    for (size_t i = 0; i < count; i++) {
        out[i] = ((const walk_state *)self->context)->first;
    }
}

static const char *spell_choices(const pattern *self, spelling *out) {
    (void)self;
    return spell_function(out, "choices", "return random_word(%d, i) %% %d;", SEED, WORD_CHOICES);
}

static const char *spell_first(const pattern *self, spelling *out) {
    const walk_state *const s = self->context;
    return spell_function(out, "first_line", "return (run - 1) * %" PRIu32 " %% %" PRIu32 ";",
                          s->loads, s->lines);
}

// Only for the set of the samples, whose blocks are all of one length.
static const char *spell_sum(const pattern *self, spelling *out) {
    const walk_state *const s = self->context;
    const char *const first = spell_first(self, out);
    return spell_function(
        out, "sum_of_walk",
        "const cl_uint length = %" PRIu32 ";\n"
        "cl_uint turn = 0, word = 0, sum = 0;\n"
        "for (size_t load = 0; load < %" PRIu32 "; load++) {\n"
        "    const size_t block = (%s(i) + load / length * length) %% %" PRIu32 ";\n"
        "    const cl_uint line = (turn = turn * %uU + %uU) %% length;\n"
        "    sum += word = %s((block + (line ^ line >> 1)) * %" PRIu32 " + word);\n"
        "}\n"
        "return sum;",
        MIN(s->lines, BLOCK_WORDS / s->line_words), s->loads, first, s->lines, CYCLE_FACTOR,
        CYCLE_ADDEND, spell_choices(self, out), s->line_words);
}

// Where a set lies decides which of its lines compete for a place in a cache. That only adds time,
// like any noise, so each set lies somewhere else.
static void take_set(trial *t, walk_state *s, int64_t bytes) {
    const uint32_t places = (uint32_t)((t->p->size - bytes) / PAGE_BYTES) + 1;
    s->origin = random_word(SEED, t->serial + 1) % places * (PAGE_BYTES / 4 / s->line_words);
    s->lines = (uint32_t)(bytes / 4 / s->line_words);
    s->loads = (uint32_t)loads_for(t->device, bytes);
    s->first = 0;
    lap_run(t, &s->lap,
            (line_order){.origin = s->origin,
                         .line_count = s->lines,
                         .line_words = s->line_words,
                         .factor = 1,
                         .addend = 1});
}

void walk_setup(trial *t, void *state) {
    walk_state *const s = state;
    s->line_words = line_words_on(t->device);
    trial_build(t, "clsweep_walk");
    const buffer *const lines =
        trial_input(t, MEMORY_DEVICE, t->p->size,
                    (pattern){.generate = generate_choices, .spell = spell_choices});
    const pattern sum = {.generate = generate_sum, .context = s, .spell = spell_sum};
    trial_add_buffer(t, lines);
    trial_add_buffer(t, trial_output(t, MEMORY_DEVICE, sizeof s->sum, sum));
    s->lap = lap_prepare(t, lines);
    take_set(t, s, t->p->size);
}

// The kernel's walk, which leaves s->first at the block after its last.
static uint32_t sum_of_walk(walk_state *s) {
    uint32_t turn = 0;
    uint32_t word = 0;
    uint32_t sum = 0;
    for (uint32_t done = 0; done < s->loads;) {
        const uint32_t length = (uint32_t)MIN(BLOCK_WORDS / s->line_words,
                                              power_of_two_from(s->lines - s->first + 1) / 2);
        for (const uint32_t until = MIN(done + length, s->loads); done < until; done++) {
            turn = turn * CYCLE_FACTOR + CYCLE_ADDEND;
            const uint32_t line = turn & (length - 1);
            word = choice_at((s->origin + s->first + (line ^ line >> 1)) * s->line_words + word);
            sum += word;
        }
        s->first = (s->first + length) % s->lines;
    }
    return sum;
}

// A run goes on from where the last one ended. Starting again would find those lines in a cache.
void walk_move_on(trial *t, void *state) {
    walk_state *const s = state;
    kernel placed = t->kernel;
    kernel_add_value(&t->cl, &placed, &s->origin, sizeof s->origin);
    kernel_add_value(&t->cl, &placed, &s->lines, sizeof s->lines);
    kernel_add_value(&t->cl, &placed, &s->loads, sizeof s->loads);
    kernel_add_word(&t->cl, &placed,
                    &(pattern){.generate = generate_first, .context = s, .spell = spell_first});
    s->sum = sum_of_walk(s);
}

typedef struct {
    trial *t;
    walk_state *state;
    const stopwatch *watch;
} exploration;

static double time_a_load(void *context, int64_t bytes, int tries, double enough_ns) {
    const exploration *const e = context;
    take_set(e->t, e->state, bytes);
    const double loads = e->state->loads;
    double least_ns = INFINITY;
    for (int i = 0; i < tries && least_ns > enough_ns; i++) {
        least_ns = fmin(least_ns, (double)e->watch->time_run(e->watch->context) / loads);
    }
    return least_ns;
}

void walk_explore(trial *t, void *state, const stopwatch *watch, text *found) {
    if (t->device->traits & TRAIT_SIMULATED) {
        params_add_levels(found, &(cache_levels){0}); // it has no caches
        return;
    }
    exploration e = {.t = t, .state = state, .watch = watch};
    const cache_levels levels =
        edges_find(&(load_timer){.time = time_a_load, .context = &e}, t->p->size,
                   device_is_processor(t->device) ? device_cache_bytes(t->device) : 0);
    params_add_levels(found, &levels);
    take_set(t, state, t->p->size);
}
