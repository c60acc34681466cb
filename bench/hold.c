// Claims device memory and keeps it, so that other programs can be tested under pressure.
#include <inttypes.h>

#include "measure/trial.h"

#define DEFAULT_VALUE 255

// No piece is larger than one safe fill, or than the device's largest buffer.
static int64_t piece_bytes(const device_info *device) {
    return MAX(GUARD_BYTES, MIN(GIB, (device->max_buffer_bytes / GUARD_BYTES - 2) * GUARD_BYTES));
}

static bool configure(sweep_request *request, const string_list *operands, text *problem) {
    text *const size = &request->lists[AXIS_SIZE];
    int64_t mib = 0;
    if (operands->count == 0) {
        return true;
    }
    if (operands->count > 1 || size->length > 0) {
        text_add(problem, "give one size: either MIB or --size");
        return false;
    }
    const option in_mib = {.target = &mib, .least = 1, .most = AXES[AXIS_SIZE].most / MIB};
    text_add(problem, "MIB takes ");
    if (!option_count(&in_mib, operands->items[0], problem)) {
        text_printf(problem, ", not '%s'. For units or a percentage, use --size.",
                    operands->items[0]);
        return false;
    }
    text_printf(size, "%" PRId64 "M", mib);
    return true;
}

static void plan_point(plan *out) {
    point *const p = &out->p;
    plan_whole_words(out);
    if (p->size > out->device->memory_bytes) {
        plan_skip(out, "cannot hold %s: the device has %s", readable_bytes(p->size).s,
                  readable_bytes(out->device->memory_bytes).s);
    }
    const int64_t piece = piece_bytes(out->device);
    for (int64_t left = p->size; left > 0 && out->skip.length == 0; left -= piece) {
        plan_buffer(out, MEMORY_DEVICE, MIN(left, piece));
    }
    p->memory = MEMORY_DEVICE;
    p->data = DATA_CONSTANT;
    p->pattern_bytes = 4;
    out->bytes_moved = p->size;
    out->events = COMMANDS_TRANSFER;
    out->notes |= p->size > piece ? NOTE_SPLIT : 0;
    plan_footprint(out, out->device, p->size);
}

static uint32_t value_of(const point *p) {
    return p->value == ABSENT ? DEFAULT_VALUE : (uint32_t)p->value;
}

static void setup(trial *t, void *state) {
    (void)state;
    const uint32_t value = value_of(t->p);
    const int64_t piece = piece_bytes(t->device);
    for (int64_t left = t->p->size; left > 0; left -= piece) {
        trial_output(t, MEMORY_DEVICE, MIN(left, piece), pattern_repeating(&value, sizeof value));
    }
}

// Drivers allocate lazily: only writing commits the memory.
static void run(trial *t, void *state) {
    (void)state;
    const uint32_t value = value_of(t->p);
    for (size_t i = 0; i < t->expected_count; i++) {
        enqueue_fill(&t->cl, t->expected[i].range, &value, sizeof value, scope_event(&t->cl));
    }
}

static const variant VARIANTS[] = {{"hold", HAS(AXIS_SIZE) | HAS(AXIS_VALUE), setup, run}, {0}};
static const grid DEFAULTS[] = {{0, NULL, {.size = "256M"}}};

const benchmark hold_benchmark = {
    NAMED_BY_THE_BUILD,
    .examples = (const char *const[]){"clsweep-hold 4096",
                                      "Hold 4 GiB on the first GPU until Return is pressed.",
                                      "clsweep-hold --size 90% --seconds 600 &",
                                      "Leave a tenth of the memory for ten minutes.", NULL},
    .description =
        "It fills the memory, writes its row, and waits for Return, --seconds or a signal; at "
        "the end of input it keeps holding. On release it checks the contents, and a change "
        "gives a second row, which is wrong. It uses the first GPU, else the first device, and "
        "takes no lock. The default is 256 MiB of the value 255.",
    .operands = "[MIB]",
    .variants = VARIANTS,
    GRIDS(DEFAULTS),
    .holds = true,
    .configure = configure,
    .plan = plan_point,
};
