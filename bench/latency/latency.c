// The time of one load that waits for the one before, by the size of the working set.
#include <inttypes.h>

#include "latency/walk.h"
#include "sweep/workload.h"

extern const char latency_cl[];

enum { CHASE, LEVELS };
enum { LINE_BYTES = AXIS_OWN };

// One cycle through all the lines, in an order that no prefetcher follows.
typedef struct {
    uint32_t line_count, line_words;
    uint32_t last; // one less than the power of two that holds the lines
} cycle;

typedef struct {
    cycle lines;
    uint32_t line; // where the latest run must end, and the next one starts
} latency_state;

static cycle cycle_of(uint32_t line_count, uint32_t line_words) {
    return (cycle){line_count, line_words, (uint32_t)power_of_two_from(line_count) - 1};
}

// Passing over the numbers beyond the last line leaves one cycle.
static uint32_t next_line(const cycle *lines, uint32_t line) {
    do {
        line = (line * CYCLE_FACTOR + CYCLE_ADDEND) & lines->last;
    } while (line >= lines->line_count);
    return line;
}

// The seed is the number of lines, and cycle[0] the words in each.
static void generate_lines(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    const cycle lines = cycle_of(self->seed, self->cycle[0]);
    const pattern padding = pattern_random(1);
    padding.generate(&padding, first, count, out);
    for (uint64_t line = (first + lines.line_words - 1) / lines.line_words;
         line * lines.line_words < first + count; line++) {
        out[line * lines.line_words - first] = next_line(&lines, (uint32_t)line) * lines.line_words;
    }
}

static void generate_end(const pattern *self, uint64_t first, size_t count, uint32_t *out) {
    (void)first;
    const latency_state *const s = self->context;
    for (size_t i = 0; i < count; i++) {
        out[i] = s->line * s->lines.line_words;
    }
}

static const char *spell_next_line(const cycle *lines, spelling *out) {
    return spell_function(out, "next_line",
                          "do i = (i * %uU + %uU) & %" PRIu32 "; while (i >= %" PRIu32 ");\n"
                          "return (cl_uint)i;",
                          CYCLE_FACTOR, CYCLE_ADDEND, lines->last, lines->line_count);
}

static const char *spell_lines(const pattern *self, spelling *out) {
    const cycle lines = cycle_of(self->seed, self->cycle[0]);
    const uint32_t words = lines.line_words;
    return spell_function(out, "links",
                          "return i %% %" PRIu32 " ? random_word(1, i) : %s(i / %" PRIu32
                          ") * %" PRIu32 ";",
                          words, spell_next_line(&lines, out), words, words);
}

// The seed is the number of loads in a run.
static const char *spell_place(const pattern *self, spelling *out, const char *name,
                               const char *runs) {
    const cycle *const lines = &((const latency_state *)self->context)->lines;
    const char *const after = spell_function(
        out, "after_runs",
        "cl_uint line = 0;\n"
        "for (i = i * %" PRIu32 " %% %" PRIu32 "; i > 0; i--) line = %s(line);\n"
        "return line * %" PRIu32 ";",
        self->seed, lines->line_count, spell_next_line(lines, out), lines->line_words);
    return spell_function(out, name, "return %s(%s);", after, runs);
}

static const char *spell_start(const pattern *self, spelling *out) {
    return spell_place(self, out, "first_place", "run - 1");
}

static const char *spell_end(const pattern *self, spelling *out) {
    return spell_place(self, out, "last_place", "run");
}

static void plan_chase(plan *out) {
    const point *const p = &out->p;
    const int64_t line_bytes = p->at[LINE_BYTES];
    const int64_t lines = p->size / line_bytes;
    if (line_bytes % 4 != 0) {
        plan_skip(out, "a line of %" PRId64 " bytes is no whole number of 4-byte words",
                  line_bytes);
    } else if (p->size % line_bytes != 0 || lines < 2) {
        plan_skip(out, "%" PRId64 " bytes are not two or more whole lines of %" PRId64, p->size,
                  line_bytes);
    }
    // Each launch finds a compute unit's own caches cold, so a set that may fit them needs many
    // laps. The counts are prime, so that no run ends where it started.
    const int64_t many = effort_on(out->device, (effort){131071, 1048573, 251});
    const int64_t few = effort_on(out->device, (effort){16381, 65521, 251});
    out->operations = lines * 64 <= many + 3 ? many : few;
    out->operations += out->operations == lines;
}

static void plan_point(plan *out) {
    point *const p = &out->p;
    (p->variant == CHASE ? plan_chase : walk_plan)(out);
    if (p->size > 8 * GIB) {
        plan_skip(out, "the working set is above the limit of 8 GiB");
    }
    p->global = p->local = 1;
    plan_launch(out);
    plan_buffer(out, MEMORY_DEVICE, p->size);
}

static void source(const plan *planned, text *out) {
    text_printf(out, "#define CYCLE_FACTOR %uU\n#define CYCLE_ADDEND %uU\n", CYCLE_FACTOR,
                CYCLE_ADDEND);
    // The variants share one program, to compile it once. A reader gets only the point's kernel.
    text_printf(out, "#define CHASES %d\n#define WALKS %d\n",
                !planned->for_reading || planned->p.variant == CHASE,
                !planned->for_reading || planned->p.variant == LEVELS);
    walk_add_macros(planned->device, out);
    plain_kernel(out, latency_cl, planned);
}

static void setup(trial *t, void *state) {
    latency_state *const s = state;
    const point *const p = t->p;
    s->lines = cycle_of((uint32_t)(p->size / p->at[LINE_BYTES]), (uint32_t)p->at[LINE_BYTES] / 4);
    const pattern links = {generate_lines, s->lines.line_count, .cycle = {s->lines.line_words},
                           .spell = spell_lines};
    trial_build(t, "clsweep_latency");
    const buffer *const input = trial_input(t, MEMORY_DEVICE, p->size, links);
    trial_add_buffer(t, input);
    const pattern end = {generate_end, (uint32_t)t->planned->operations, s, .spell = spell_end};
    trial_add_buffer(t, trial_output(t, MEMORY_DEVICE, 4, end));
    trial_add_uint(t, t->planned->operations);
    const kernel lap = lap_prepare(t, input);
    lap_run(t, &lap,
            (line_order){.line_count = s->lines.line_count,
                         .line_words = s->lines.line_words,
                         .factor = CYCLE_FACTOR,
                         .addend = CYCLE_ADDEND});
}

// A run goes on from where the last one ended. Starting again would find those lines in a cache.
static void move_on(trial *t, void *state) {
    latency_state *const s = state;
    const pattern start = {generate_end, (uint32_t)t->planned->operations, s, .spell = spell_start};
    kernel placed = t->kernel;
    kernel_add_word(&t->cl, &placed, &start);
    for (int64_t left = t->planned->operations % s->lines.line_count; left > 0; left--) {
        s->line = next_line(&s->lines, s->line);
    }
}

static const axis OWN_AXES[] = {
    {"line-bytes", NULL, "Latency loads one word from each line of this many bytes. Default: 128.",
     "byte counts from 4 to 1G, such as 64,128,4K", 4, GIB},
    {0},
};

static const variant VARIANTS[] = {
    [CHASE] = {"chase", HAS(AXIS_SIZE) | HAS(LINE_BYTES), setup, trial_launch, move_on,
               .unit = UNIT_NS},
    [LEVELS] = {"levels", HAS(AXIS_SIZE), walk_setup, trial_launch, walk_move_on,
                .explore = walk_explore, .unit = UNIT_NS},
    {0},
};

static const grid DEFAULTS[] = {
    {FULL_ONLY, "chase", {.size = "4K..large,6K..96M"}},
    {QUICK_ONLY, "chase", {.size = "4K..large"}},
    {AS_IT_IS_ONLY, "levels", {.size = "large"}},
};

const benchmark latency_benchmark = {
    NAMED_BY_THE_BUILD,
    .examples = (const char *const[]){"clsweep-latency -d gpu",
                                      "The latency of each cache level, and of memory.",
                                      "clsweep-latency --variant levels",
                                      "Only where the caches end.", NULL},
    .description = "One work-item follows a cycle through the lines of a working set of --size, in "
                   "random order. The variant levels searches the sizes up to --size for the ends "
                   "of the caches.",
    .axes = OWN_AXES,
    .variants = VARIANTS,
    .usual = {.own = {"128"}},
    GRIDS(DEFAULTS),
    .state_bytes = MAX(sizeof(latency_state), sizeof(walk_state)),
    .plan = plan_point,
    .source = source,
};
