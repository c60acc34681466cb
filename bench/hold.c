// Claims device memory and keeps it, so that other programs can be tested under pressure.
#include "measure/trial.h"
#include "os/activity.h"
#include "program/harness.h"

#define DEFAULT_VALUE 255

static int64_t hold_ns = INT64_MAX;

// No piece is larger than one safe fill, or than the device's largest buffer.
static int64_t piece_bytes(const device_info *device) {
    const int64_t guard = device->guard_bytes;
    const int64_t most = device->max_buffer_bytes > 0 ? device->max_buffer_bytes : 128 * MIB;
    return MAX(guard, MIN(GIB, (most / guard - 2) * guard));
}

static bool configure(sweep_request *asked, const string_list *operands, text *problem) {
    const bool has_size = request_find(asked, "size", NULL);
    int64_t mib = 256;
    if (operands->count + has_size > 1) {
        text_add(problem, "give one size: either MIB or --size");
        return false;
    }
    const option in_mib = {.target = &mib, .least = 1, .most = AXIS_MOST / MIB};
    text_add(problem, "MIB takes ");
    if (operands->count > 0 && !option_count(&in_mib, operands->items[0], problem)) {
        text_printf(problem, ", not '%s'. For units or a percentage, use --size.",
                    operands->items[0]);
        return false;
    }
    if (!has_size) {
        request_add(asked, "size", axis_spell(&AXES[AXIS_SIZE], mib * MIB).s);
    }
    return true;
}

static void plan_point(plan *out) {
    point *const p = &out->p;
    plan_whole_words(out);
    if (out->device->memory_bytes > 0 && p->size > out->device->memory_bytes) {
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
    plan_footprint(out, p->size);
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
    for (size_t i = 0; i < t->outputs.count; i++) {
        enqueue_fill(&t->cl, t->outputs.items[i].range, &value, sizeof value, scope_event(&t->cl));
    }
}

static const variant VARIANTS[] = {{"hold", HAS(AXIS_SIZE) | HAS(AXIS_VALUE), setup, run}, {0}};
static const grid DEFAULTS[] = {{0}};

static const benchmark HOLD = {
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
    .options =
        (const option[]){
            {"seconds", 0, "SECONDS", "Let go after this long.", option_seconds, &hold_ns}, {0}},
    .variants = VARIANTS,
    GRIDS(DEFAULTS),
    .configure = configure,
    .plan = plan_point,
};

static void wait_to_let_go(const worker_link *link) {
    const int64_t start = os_now_ns();
    int input = 0;
    while (!os_caught_signal() && (link->in_process || !os_has_ended(&link->process))) {
        const int64_t left_ns = hold_ns - (os_now_ns() - start);
        char typed = 0;
        const int64_t got = os_receive(input, &typed, 1, MIN(left_ns, 200 * MILLISECOND));
        if (left_ns <= 0 || typed == '\n') {
            return;
        }
        input = got == 0 ? -1 : input; // at the end of input, keep holding
    }
}

static void hold(pass *p, const pending_point *kept) {
    const plan *const planned = &kept->planned;
    const bool quiet = p->all->settings->quiet;
    if (!quiet) {
        complain("holding %s on %s. Return or Ctrl-C lets go.", readable_bytes(planned->p.size).s,
                 planned->device->name);
    }
    wait_to_let_go(&p->link);
    p->all->finished = os_caught_signal() != 0;
    os_forget_signal();
    if (pass_release(p, kept) && !quiet) {
        activity_hide();
        complain("released. The contents were unchanged.");
    }
}

int main(int argc, char **argv) {
    settings s;
    harness_start(&s, (const benchmark *const[]){&HOLD, NULL}, argc, argv);
    if (s.search) {
        die(EXIT_BAD_INPUT, "cannot take --search: holding memory has nothing to tune.");
    }
    s.no_lock = true;
    s.rule = (sampling){.samples = 1, .cold = true};
    device_list devices = settings_devices(&s, NULL);
    size_t first_gpu = 0;
    while (first_gpu < devices.count && devices.items[first_gpu].type != DEVICE_GPU) {
        first_gpu++;
    }
    devices.items[0] = devices.items[first_gpu < devices.count ? first_gpu : 0];
    devices.count = 1;
    return harness_run(&s, devices, hold);
}
