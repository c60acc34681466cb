#include "tune/audit.h"

#include <string.h>

static uint64_t poison_bits(const scalar_type *type, uint8_t poison) {
    unsigned char bytes[sizeof(uint64_t)];
    memset(bytes, poison, sizeof bytes);
    return scalar_load(type, bytes);
}

// One poison could be a value that the kernel wrote, but not two. Makes `again` agree there.
static void mark_unwritten(snapshot *found, snapshot *again) {
    const scalar_type *const type = found->type;
    const uint64_t first = poison_bits(type, USER_POISON);
    const uint64_t second = poison_bits(type, OTHER_POISON);
    if (memcmp(found->data, again->data, (size_t)snapshot_bytes(found)) == 0) {
        return;
    }
    for (int64_t i = 0; i < found->count; i++) {
        if (snapshot_at(found, i) == first && snapshot_at(again, i) == second) {
            snapshot_mark_blank(found, i);
            scalar_store(type, first, again->data + i * type->bytes);
        }
    }
}

static void mark_unchanged(const binding *b, trial *t, size_t index, snapshot *found) {
    snapshot original = binding_original(b, t, index);
    for (int64_t i = 0; i < found->count; i++) {
        if (snapshot_at(found, i) == snapshot_at(&original, i)) {
            snapshot_mark_blank(found, i);
        }
    }
    snapshot_free(&original);
}

// The first argument that comes out otherwise than in `found`, or b->count.
static size_t run_again(const binding *b, trial *t, uint8_t poison, snapshot *found) {
    binding_poison(b, t, poison);
    binding_run(b, t);
    size_t changed = b->count;
    for (size_t i = 0; i < b->count && scope_ok(&t->cl); i++) {
        if (!b->slots[i].watched) {
            continue;
        }
        snapshot again = binding_fetch(b, t, i);
        if (poison == OTHER_POISON && !argument_is_restored(&b->arguments[i])) {
            mark_unwritten(&found[i], &again);
        }
        if (snapshot_compare(&found[i], &again, BY_VALUES, b->program->tolerance).conflict !=
            ABSENT) {
            changed = MIN(changed, i);
        }
        snapshot_free(&again);
    }
    return changed;
}

// All guard bands are low. Raises one after the other until an output changes.
static void blame_a_guard(const binding *b, trial *t, snapshot *found, size_t changed) {
    for (size_t i = 0; i < b->count; i++) {
        for (band which = BAND_BEFORE; which <= BAND_AFTER && b->slots[i].memory; which++) {
            binding_set_guard(b, t, i, which, true);
            const size_t output = run_again(b, t, USER_POISON, found);
            if (output < b->count) {
                scope_fail(
                    &t->cl, FAILURE_OUT_OF_BOUNDS,
                    "the kernel reads %s of %.200s (argument %zu): the bytes there change %.200s",
                    which == BAND_AFTER ? "past the end" : "before the start",
                    b->arguments[i].typed, i + 1, b->arguments[output].typed);
            }
        }
    }
    scope_fail(&t->cl, FAILURE_UNSTABLE, "%.200s changed in one of several equal runs",
               b->arguments[changed].typed);
}

bool audit_outputs(binding *b, trial *t, snapshot *found) {
    for (size_t i = 0; i < b->count; i++) {
        if (b->arguments[i].role == ROLE_INOUT && scope_ok(&t->cl)) {
            mark_unchanged(b, t, i, &found[i]);
        }
    }
    // Changing both at once clears a sound kernel in one run.
    binding_set_guards(b, t, true);
    const bool depends = run_again(b, t, OTHER_POISON, found) < b->count;
    binding_check_guards(b, t, true);
    const size_t changed = depends ? run_again(b, t, USER_POISON, found) : b->count;
    binding_set_guards(b, t, false);
    if (changed == b->count) {
        return depends;
    }
    if (b->arguments[changed].role == ROLE_SCRATCH) {
        for (size_t i = 0; i < b->count; i++) {
            b->slots[i].watched = false;
        }
    } else if (run_again(b, t, USER_POISON, found) < b->count) {
        scope_fail(
            &t->cl, FAILURE_UNSTABLE,
            "%.200s differs between two runs of this point. The kernel has a race, writes to "
            "an input, or adds floats in no fixed order and needs a --tolerance",
            b->arguments[changed].typed);
    } else {
        blame_a_guard(b, t, found, changed);
    }
    return true;
}
