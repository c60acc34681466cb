// Generated kernels of straight-line stores: the fastest way that a kernel can set memory.
#include <inttypes.h>

#include "measure/trial.h"

extern const char store_cl[];

enum { BLOCKED, INTERLEAVED, MOST_STORES = 1024, DUMP_ROW = 10 };
#define DEFAULT_VALUE UINT32_C(0x5eed1234)

static bool dump;

static uint32_t value_of(const point *p) {
    return p->value == ABSENT ? DEFAULT_VALUE : (uint32_t)p->value;
}

#define FIXED_BY_NUMBERS ((SHAPE_AXES & ~HAS(AXIS_MAX_UNROLL)) | HAS(AXIS_VALUE))

// clsweep-memset VALUE ITEMS GLOBAL LOCAL
static bool take_four_numbers(sweep_request *request, char *const *typed, text *problem) {
    static const char *const NAMES[] = {"VALUE", "ITEMS", "GLOBAL", "LOCAL"};
    int64_t n[4];
    for (size_t i = 0; i < 4; i++) {
        const axis *const range = &AXES[i == 0 ? AXIS_VALUE : i == 3 ? AXIS_LOCAL : AXIS_GLOBAL];
        if (!number_parse(typed[i], &n[i]) || n[i] < range->least ||
            n[i] > range->most / (i ? 4 : 1)) {
            text_printf(problem, "%s takes a %s, not '%s'", NAMES[i],
                        i == 0 ? "32-bit number" : "whole number above 0", typed[i]);
            return false;
        }
    }
    for (size_t i = 1; i < 3; i++) {
        if (n[i + 1] > 0 && n[i] % n[i + 1] != 0) {
            text_printf(problem, "%s (%" PRId64 ") does not divide by %s (%" PRId64 ")", NAMES[i],
                        n[i], NAMES[i + 1], n[i + 1]);
            return false;
        }
    }
    const axis_id set[] = {AXIS_VALUE, AXIS_SIZE, AXIS_GLOBAL, AXIS_LOCAL, AXIS_WIDTH, AXIS_UNROLL};
    const int64_t to[] = {n[0], 4 * n[1], n[2], n[3], 1, n[1] / n[2]};
    for (size_t i = 0; i < COUNT_OF(set); i++) {
        request_add(request, AXES[set[i]].name, axis_spell(&AXES[set[i]], to[i]).s);
    }
    if (request->variants.count == 0) {
        string_list_add(&request->variants, "blocked");
    }
    return true;
}

static bool configure(sweep_request *request, const string_list *operands, text *problem) {
    for (axis_id id = 0; id < AXIS_OWN && operands->count > 0; id++) {
        if (request_find(request, AXES[id].name, NULL) &&
            (operands->count != 4 || (HAS(id) & FIXED_BY_NUMBERS))) {
            text_printf(problem,
                        "--%s cannot go with the four numbers. If '%s' belongs to a LIST, use "
                        "commas or quotes.",
                        AXES[id].name, operands->items[0]);
            return false;
        }
    }
    if (operands->count != 0 && operands->count != 4) {
        text_add(problem, "give four numbers, VALUE ITEMS GLOBAL LOCAL, or none");
        return false;
    }
    if (operands->count == 4 && !take_four_numbers(request, operands->items, problem)) {
        return false;
    }
    if (request_find(request, "value", NULL) && !request_find(request, "data", NULL)) {
        request_add(request, "data", "constant");
    }
    return true;
}

static void plan_point(plan *out) {
    plan_device_side_only(out);
    plan_shape(out, 1, false);
    if (out->p.data == DATA_RANDOM) {
        plan_room_to_grow(out, GIB); // the summary's figure
    }
    out->notes |= unroll_loops(&out->p, MOST_STORES) ? NOTE_LOOPED : 0;
}

static void source(const plan *planned, text *out) {
    const point *const p = &planned->p;
    text_printf(out, "#define RANDOM %d\n", p->data == DATA_RANDOM);
    unroll_kernel(out, store_cl, planned, p->variant == INTERLEAVED, MOST_STORES);
}

static void setup(trial *t, void *state) {
    (void)state;
    const uint32_t value = value_of(t->p);
    const pattern data =
        t->p->data == DATA_RANDOM ? pattern_random(value) : pattern_repeating(&value, sizeof value);
    trial_build(t, "clsweep_store");
    trial_add_buffer(t, trial_output(t, t->p->memory, t->p->size, data));
    trial_add_value(t, &value, sizeof value);
}

static void dump_buffer(trial *t, void *state) {
    (void)state;
    uint32_t words[DUMP_ROW * 256] = {0};
    text lines = {0};
    for (int64_t at = 0; dump && t->checks_whole && at < t->p->size && scope_ok(&t->cl);
         at += (int64_t)sizeof words) {
        const span piece = {t->outputs.items->range.buffer, at,
                            MIN((int64_t)sizeof words, t->p->size - at)};
        contents_fetch(&t->cl, piece, words);
        text_clear(&lines);
        for (int64_t i = 0; i < piece.bytes / 4; i++) {
            const bool ends_line = (i + 1) % DUMP_ROW == 0 || i + 1 == piece.bytes / 4;
            const bool as_signed = t->p->value <= INT32_MAX;
            text_printf(&lines, "%" PRId64 "%c", as_signed ? (int32_t)words[i] : (int64_t)words[i],
                        ends_line ? '\n' : ' ');
        }
        trial_say(t, text_string(&lines));
    }
    text_free(&lines);
}

#define AXES_USED                                                                                  \
    (SHAPE_AXES | HAS(AXIS_MEMORY) | HAS(AXIS_DATA) | HAS(AXIS_VALUE) | HAS(AXIS_STORE))

static const variant VARIANTS[] = {
    [BLOCKED] = {"blocked", AXES_USED, setup, trial_launch, .verify = dump_buffer},
    [INTERLEAVED] = {"interleaved", AXES_USED, setup, trial_launch, .verify = dump_buffer},
    {0},
};

static const grid DEFAULTS[] = {
    {GPU_ONLY | FULL_ONLY,
     "interleaved",
     {.width = "4", .unroll = "1..32", .local = "auto,32..1024"}},
    {GPU_ONLY | FULL_ONLY, NULL, {.width = "1", .unroll = "4,32"}},
    {GPU_ONLY | FULL_ONLY, "blocked", {.data = "random", .width = "1", .unroll = "4"}},
    {GPU_ONLY | FULL_ONLY, "interleaved", {.size = "4K..large*4", .width = "4", .unroll = "1"}},
    {GPU_ONLY,
     "interleaved",
     {.data = "all", .width = "4", .unroll = "1", .local = "auto,128,256"}},
    {GPU_ONLY | QUICK_ONLY, "blocked", {.width = "4", .unroll = "4"}},
    {CPU_ONLY | FULL_ONLY,
     "blocked",
     {.width = "16", .unroll = "1..64*4", .local = "auto,16..1024*4"}},
    {CPU_ONLY, NULL, {.width = "1", .unroll = "32"}},
    {CPU_ONLY | FULL_ONLY, "blocked", {.size = "4K..large*4", .width = "16", .unroll = "4"}},
    {CPU_ONLY | FULL_ONLY, "interleaved", {.data = "all", .width = "16", .unroll = "4"}},
    {CPU_ONLY, "blocked", {.data = "all", .width = "16", .unroll = "4"}},
    {CPU_ONLY | AS_IT_IS_ONLY,
     "blocked",
     {.data = "all", .store = "non-temporal", .width = "16", .unroll = "4", .local = "auto"}},
    {CPU_ONLY | FULL_ONLY | AS_IT_IS_ONLY,
     "blocked",
     {.store = "non-temporal", .width = "16", .unroll = "1,16", .local = "auto,256"}},
};

const benchmark memset_benchmark = {
    NAMED_BY_THE_BUILD,
    .examples =
        (const char *const[]){
            "clsweep-memset -d gpu", "Find the best shape for stores.",
            "clsweep-memset --size 64M --local 16..1024 -o sweep.csv", "Sweep the work-group size.",
            "clsweep-memset 7 1024 256 64 --dump",
            "Set 1024 ints to 7 with 256 work-items in groups of 64, and print them.", NULL},
    .description =
        "bytes = global x unroll x width x 4, so any two of --size, --global and --unroll "
        "fix the third. With --data random, --value is the seed.",
    .operands = "[VALUE ITEMS GLOBAL LOCAL]",
    .options =
        (const option[]){{"dump", 0, NULL, "Print the buffer on standard error, ten values a line.",
                          option_flag, &dump},
                         {0}},
    .variants = VARIANTS,
    .usual = {.size = "large", .memory = "device", .data = "constant", .local = "auto"},
    GRIDS(DEFAULTS),
    .any_two_fix_the_third = true,
    .configure = configure,
    .plan = plan_point,
    .source = source,
};
