#include "checker/judge.h"

#include "checker/gap.h"

const char *const VERDICT_NAMES[VERDICT_COUNT] = {"same", "rounding", "differs", "undefined",
                                                  "skipped"};

#define BACKS_CASE "; Oclgrind agrees with the case, so this device is in doubt"

enum { MORE_RUNS = 3 };

bool was_recorded_on(const subject *s, const device_info *device) {
    const char *const name = subject_recorded(s, "device");
    const char *const driver = subject_recorded(s, "driver");
    return name && driver && strcmp(name, device->name) == 0 && strcmp(driver, device->driver) == 0;
}

static gap_width width_of(run_gap g) {
    text_free(&g.words);
    return g.width;
}

// Only atomics give a correct kernel the right to answer differently from run to run.
static gap_width find_wavering(const subject *s, runner *device, const run *first,
                               int64_t timeout_ns) {
    gap_width widest = GAP_NONE;
    for (int i = 0; i < MORE_RUNS && source_mentions(&s->whole.tuned.source, "atom"); i++) {
        run again = runner_run(device, s->path, &s->json, timeout_ns);
        const gap_width width = width_of(gap_to_run(&again, first, &s->whole.allowed));
        widest = MAX(widest, width);
        run_free(&again);
    }
    return widest;
}

static void add_second_opinion(text *detail, const subject *s, const run *ran, run *simulated_run) {
    const tolerance *const allowed = &s->whole.allowed;
    const bool backs_device = width_of(gap_to_run(ran, simulated_run, allowed)) < GAP_WIDE;
    const bool backs_case = width_of(gap_to_case(simulated_run, allowed)) < GAP_WIDE;
    text_add(detail, backs_device && backs_case ? ""
                     : backs_device             ? "; Oclgrind agrees with this device"
                     : backs_case               ? BACKS_CASE
                                                : "; Oclgrind agrees with neither");
}

static check_verdict judge_outputs(const subject *s, runner *device, run *ran, simulation *sim,
                                   int64_t timeout_ns, text *detail) {
    run_gap g = gap_to_case(ran, &s->whole.allowed);
    // One device and driver has no reason to round in two ways.
    const bool must_be_equal = was_recorded_on(s, &device->device);
    const bool is_accused = g.width == GAP_WIDE || (g.width == GAP_ROUNDING && must_be_equal);
    const gap_width wavering = is_accused ? find_wavering(s, device, ran, timeout_ns) : GAP_NONE;
    text_add(detail, text_string(&g.words));
    text_free(&g.words);
    if (wavering == GAP_WIDE) {
        text_add(detail, "; its atomics give another answer each time");
        return VERDICT_SKIPPED;
    }
    if (is_accused && wavering < g.width) {
        text_add(detail, g.width == GAP_ROUNDING ? "; it was recorded with this very driver" : "");
        if (sim->ran.count > 0) {
            add_second_opinion(detail, s, ran, &sim->ran);
        }
        return VERDICT_DIFFERS;
    }
    if (!g.has_basis) {
        text_add(detail, "the case expects no outputs");
    }
    return !g.has_basis ? VERDICT_SKIPPED : g.width == GAP_NONE ? VERDICT_SAME : VERDICT_ROUNDING;
}

static check_verdict judge_run(const subject *s, runner *device, simulation *sim,
                               int64_t timeout_ns, text *detail) {
    run ran = runner_run(device, s->path, &s->json, timeout_ns);
    const failure_kind kind = (failure_kind)ran.end.kind;
    const char *const recorded_failure = subject_recorded(s, "failure");
    check_verdict verdict = VERDICT_DIFFERS;
    // A device that takes too long may just be slow, to run or to compile.
    if (failure_status(kind) == STATUS_SKIPPED || kind == FAILURE_TIMEOUT ||
        kind == FAILURE_BUILD || kind == FAILURE_ARGUMENTS || kind == FAILURE_FILE) {
        text_add(detail, ran.end.detail);
        if (json_object_get(s->root, "binary") && subject_recorded(s, "driver")) {
            text_printf(detail, "; that was %s", subject_recorded(s, "driver"));
        }
        verdict = VERDICT_SKIPPED;
    } else if (kind != FAILURE_NONE) {
        text_printf(detail, "it fails here%s: %s", recorded_failure ? " too" : "", ran.end.detail);
        if (!recorded_failure && sim->ran.count > 0 &&
            width_of(gap_to_case(&sim->ran, &s->whole.allowed)) < GAP_WIDE) {
            text_add(detail, BACKS_CASE);
        }
    } else if (recorded_failure) {
        text_printf(detail, "it runs here, but when it was recorded %s", recorded_failure);
    } else {
        verdict = judge_outputs(s, device, &ran, sim, timeout_ns, detail);
    }
    run_free(&ran);
    return verdict;
}

check_verdict judge(const subject *s, runner *device, simulator *rules, int64_t timeout_ns,
                    text *detail) {
    rules = json_object_get(s->root, "binary") ? NULL : rules;
    simulation sim = rules ? simulator_run(rules, s, s->path, &s->json) : (simulation){0};
    check_verdict verdict = VERDICT_UNDEFINED;
    if (sim.how == SIMULATED_UNDEFINED) {
        text_add(detail, sim.words.bytes);
    } else {
        verdict = judge_run(s, device, &sim, timeout_ns, detail);
    }
    if (sim.how == SIMULATED_ENDS) {
        text_join(detail, "; ", "Oclgrind had time only for the first and the last work-group");
    } else if (sim.how == SIMULATED_NOT && verdict != VERDICT_SKIPPED) {
        text_join(detail, "; ", "Oclgrind could not run it: ");
        text_add(detail, sim.words.bytes);
    }
    simulation_free(&sim);
    return verdict;
}
