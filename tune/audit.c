#include "tune/audit.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "measure/contents.h"
#include "trace/phrases.h"
#include "tune/comparison.h"

extern const char soil_cl[];

static bool is_input(const slot *one) {
    return one->memory && one->is.role == ROLE_IN;
}

static bool is_watched(const slot *one) {
    return one->watched;
}

static uint64_t digest_of(auditor *a, trial *t, bool (*counts)(const slot *one)) {
    const binding *const b = a->bound;
    uint64_t hash = 0;
    for (size_t i = 0; i < b->count && scope_ok(&t->cl); i++) {
        if (!counts(&b->slots[i])) {
            continue;
        }
        if (b->digests) {
            binding_fetch_image(b, t, i);
            digest_add(b->digests, &t->cl, whole(b->slots[i].memory));
        } else {
            snapshot now = binding_fetch(b, t, i);
            hash = hash_bytes(hash, now.data, (size_t)now.bytes);
            snapshot_free(&now);
        }
    }
    return b->digests ? digest_take(b->digests, &t->cl) : hash;
}

// A processor's thread has one stretch of local memory for all its groups. A GPU's unit may put a
// group anywhere in its own, so there the groups are as large and as many as fit.
static void prepare_soiling(auditor *a, trial *t) {
    enum { GROUPS_FOR_EACH_UNIT = 32, SPARE_BYTES = 1024, GPU_GROUP = 32 };
    const device_info *const device = t->device;
    const bool is_processor = device_is_processor(device);
    const int64_t wanted_bytes = is_processor ? a->bound->local_bytes + 64 * KIB : INT64_MAX;
    const int64_t bytes = MIN(wanted_bytes, device->local_memory_bytes - SPARE_BYTES) / 4 * 4;
    const size_t group = is_processor ? 1 : (size_t)MIN(GPU_GROUP, device->max_local);
    const size_t groups = GROUPS_FOR_EACH_UNIT * (size_t)MIN(MAX(device->compute_units, 1), 256);
    if (a->bound->local_bytes == 0 || bytes <= 0 || (device->traits & TRAIT_SIMULATED)) {
        return;
    }
    const int64_t build_ns = t->cl.build_ns; // a row has only that of the user's kernel
    a->soiling =
        kernel_build(&t->cl, soil_cl, USUAL_BUILD_OPTIONS, "clsweep_soil",
                     (work_shape){.dimensions = 1, .global = {groups * group}, .local = {group}});
    t->cl.build_ns = build_ns;
    kernel_add_value(&t->cl, &a->soiling, NULL, (size_t)bytes);
    kernel_add_value(&t->cl, &a->soiling, &(cl_uint){(cl_uint)(bytes / 4)}, sizeof(cl_uint));
}

void audit_open(auditor *a, binding *b, trial *t) {
    a->bound = b;
    int64_t bytes = 0;
    for (size_t i = 0; i < b->count; i++) {
        bytes += b->slots[i].memory ? b->slots[i].memory->bytes : 0;
    }
    b->digests =
        bytes >= LEAST_DIGESTED_BYTES && digester_open(&a->digests, &t->cl) ? &a->digests : NULL;
    if (scope_ok(&t->cl)) {
        prepare_soiling(a, t);
        a->inputs = digest_of(a, t, is_input);
    }
}

void audit_soil(const auditor *a, trial *t, uint8_t with) {
    if (a->soiling.handle) {
        kernel k = a->soiling;
        cl_event ran = NULL;
        kernel_add_value(&t->cl, &k, &(cl_uint){with * 0x01010101U}, sizeof(cl_uint));
        kernel_launch(&t->cl, &k, &ran);
        scope_await(&t->cl, &ran);
    }
}

// The commonest cause of going past the end.
static void add_size_hint(const binding *b, size_t index, outcome *failure) {
    const slot *const one = &b->slots[index];
    const int64_t items = extent_total(&b->which.lead.asked);
    const size_t length = strlen(failure->detail);
    if (b->launches == 1 && one->memory->bytes / one->is.element_bytes < items) {
        snprintf(failure->detail + length, sizeof failure->detail - length,
                 ". Is %.100s large enough for %" PRId64 " work-items?", one->is.title, items);
    }
}

void audit_guards(const auditor *a, trial *t, bool high) {
    const binding *const b = a->bound;
    outcome *const failure = &t->cl.failure;
    text name = {0};
    for (size_t i = 0; i < 2 * b->count && scope_ok(&t->cl); i++) {
        const band which = i % 2 ? BAND_AFTER : BAND_BEFORE;
        span where;
        pattern data;
        if (!binding_find_guard(b, i / 2, which, high, &where, &data)) {
            continue;
        }
        text_clear(&name);
        text_printf(&name, "the guard band %s %.200s", which == BAND_AFTER ? "after" : "before",
                    b->slots[i / 2].is.title);
        contents_check(&t->cl, where, &data, BY_TRANSFER, name.bytes, USER_POISON);
        if (failure->status == STATUS_WRONG) {
            failure->kind = FAILURE_OUT_OF_BOUNDS;
        }
        if (failure->status == STATUS_WRONG && which == BAND_AFTER) {
            add_size_hint(b, i / 2, failure);
        }
    }
    text_free(&name);
}

void audit_inputs(auditor *a, trial *t) {
    const binding *const b = a->bound;
    if (!scope_ok(&t->cl) || digest_of(a, t, is_input) == a->inputs) {
        return;
    }
    for (size_t i = 0; i < b->count && scope_ok(&t->cl); i++) {
        if (!is_input(&b->slots[i])) {
            continue;
        }
        snapshot before = binding_original(b, t, i);
        snapshot now = binding_fetch(b, t, i);
        const int64_t at =
            compare_snapshots(&before, &now, BY_VALUES, &(tolerance){.rule = MATCH_BITS}).conflict;
        if (at != ABSENT) {
            scope_fail(&t->cl, FAILURE_INPUT_CHANGED,
                       "the input %.200s has changed at offset %" PRId64
                       ". A buffer that the kernel writes to is inout",
                       b->slots[i].is.title, at);
        }
        snapshot_free(&before);
        snapshot_free(&now);
    }
}

bool audit_outputs_are_the_same(auditor *a, trial *t) {
    return digest_of(a, t, is_watched) == a->outputs;
}

// What a run finds in the memory that is not its own to read.
typedef struct {
    size_t first_nan, nan_count; // the operands that get NAN_POISON
    uint8_t soil;
} surroundings;

// The first operand that comes out otherwise than in `found`, or the count of them.
static size_t run_again(auditor *a, trial *t, surroundings with, snapshot *found) {
    const binding *const b = a->bound;
    for (size_t i = 0; i < b->count; i++) {
        binding_poison_one(b, t, i, i - with.first_nan < with.nan_count ? NAN_POISON : USER_POISON);
    }
    binding_restore(b, t);
    for (size_t launch = 0; launch < b->launches; launch++) {
        audit_soil(a, t, with.soil);
        binding_run_launch(b, t, launch);
    }
    if (audit_outputs_are_the_same(a, t)) {
        return b->count;
    }
    size_t changed = b->count;
    for (size_t i = 0; i < b->count && scope_ok(&t->cl); i++) {
        if (!b->slots[i].watched) {
            continue;
        }
        snapshot again = binding_fetch(b, t, i);
        if (with.nan_count > 0 && !argument_is_restored(&b->slots[i].is)) {
            snapshot_mark_unwritten(&found[i], &again, (const uint8_t[]){USER_POISON, NAN_POISON});
        }
        if (compare_snapshots(&found[i], &again, BY_VALUES, &b->which.of->allowed).conflict !=
            ABSENT) {
            changed = MIN(changed, i);
        }
        snapshot_free(&again);
    }
    return changed;
}

static void blame_a_poison(auditor *a, trial *t, snapshot *found) {
    const binding *const b = a->bound;
    for (size_t i = 0; i < b->count && scope_ok(&t->cl); i++) {
        const slot *const one = &b->slots[i];
        const bool is_poisoned =
            one->memory && (one->is.role == ROLE_OUT || one->is.role == ROLE_SCRATCH);
        if (is_poisoned &&
            run_again(a, t, (surroundings){.first_nan = i, .nan_count = 1}, found) < b->count) {
            scope_fail(
                &t->cl, FAILURE_UNSET,
                "the kernel reads %.200s before anything is written there. A buffer that it reads "
                "or adds to is inout, or sum",
                one->is.title);
        }
    }
}

// Two arguments may be spelled the same.
static phrase place_of(const binding *b, size_t index) {
    return b->which.of->operands->name || b->launches > 1 ? phrase_of("%s", "")
                                                          : phrase_of(" (argument %zu)", index + 1);
}

// All guard bands are low. Raises one after the other until an output changes.
static void blame_a_guard(auditor *a, trial *t, snapshot *found) {
    const binding *const b = a->bound;
    for (size_t i = 0; i < 2 * b->count && scope_ok(&t->cl); i++) {
        const band which = i % 2 ? BAND_AFTER : BAND_BEFORE;
        if (!b->slots[i / 2].inner) {
            continue;
        }
        binding_set_guard(b, t, i / 2, which, true);
        const size_t output = run_again(a, t, (surroundings){0}, found);
        if (output < b->count && scope_ok(&t->cl)) {
            scope_fail(&t->cl, FAILURE_OUT_OF_BOUNDS,
                       "the kernel reads %s of %.200s%s: the bytes there change %.200s",
                       which == BAND_AFTER ? "past the end" : "before the start",
                       b->slots[i / 2].is.title, place_of(b, i / 2).s, b->slots[output].is.title);
            if (which == BAND_AFTER) {
                add_size_hint(b, i / 2, &t->cl.failure);
            }
        }
    }
}

static void find_cause(auditor *a, trial *t, snapshot *found, const char *changed) {
    const binding *const b = a->bound;
    if (run_again(a, t, (surroundings){0}, found) < b->count) {
        scope_fail(
            &t->cl, FAILURE_UNSTABLE,
            "%.200s differs between two runs of this point. The kernel has a race, reads memory "
            "that it never set, or adds floats in no fixed order and needs a --tolerance",
            changed);
    }
    if (a->soiling.handle && scope_ok(&t->cl) &&
        run_again(a, t, (surroundings){.soil = NAN_POISON}, found) < b->count) {
        scope_fail(&t->cl, FAILURE_UNSET,
                   "%.200s depends on local memory that the kernel never set", changed);
    }
    blame_a_poison(a, t, found);
    blame_a_guard(a, t, found);
    scope_fail(&t->cl, FAILURE_UNSTABLE, "%.200s changed in one of several equal runs", changed);
}

void audit_outputs(auditor *a, trial *t, snapshot *found) {
    binding *const b = a->bound;
    a->outputs = digest_of(a, t, is_watched);
    for (size_t i = 0; i < b->count && scope_ok(&t->cl); i++) {
        if (b->slots[i].is.role == ROLE_INOUT) {
            snapshot original = binding_original(b, t, i);
            snapshot_mark_unchanged(&found[i], &original);
            snapshot_free(&original);
        }
    }
    // Changing all at once clears a sound kernel in one run.
    binding_set_guards(b, t, true);
    const size_t changed =
        run_again(a, t, (surroundings){.nan_count = b->count, .soil = NAN_POISON}, found);
    audit_guards(a, t, true);
    binding_set_guards(b, t, false);
    if (changed < b->count && b->slots[changed].is.role == ROLE_SCRATCH) {
        for (size_t i = 0; i < b->count; i++) {
            b->slots[i].watched = false;
        }
        a->outputs = digest_of(a, t, is_watched);
    } else if (changed < b->count) {
        find_cause(a, t, found, b->slots[changed].is.title);
    }
}
