#include "sweep/sweep.h"

#include <stdlib.h>
#include <string.h>

#include "os/activity.h"

// What making the presets of one sweep needs.
typedef struct {
    sweep *sweep;
    int64_t large_bytes;
    axis_set derived;
} preset_maker;

static int64_t points_of(const sweep *s, const point *p) {
    int64_t count = 1;
    for (axis_id id = AXIS_SIZE + 1; id < s->axis_count; id++) {
        if (variant_has_axis(s->benchmark, p->variant, id)) {
            count = saturating_product(count, MAX(1, list_count(&s->given[id])));
        }
    }
    return count;
}

// Keeps presets in order of size, so that neighbours can use the same buffers.
static void add_preset(sweep *s, const point *p) {
    size_t at = 0;
    for (; at < s->preset_count && s->presets[at].p.size <= p->size; at++) {
        if (memcmp(&s->presets[at].p, p, sizeof *p) == 0) {
            return;
        }
    }
    s->presets = reallocate(s->presets, s->preset_count + 1, sizeof *s->presets);
    memmove(s->presets + at + 1, s->presets + at, (s->preset_count++ - at) * sizeof *s->presets);
    s->presets[at].p = *p;
}

// Sets the axes of `p` that have a list, counting `index` through their combinations.
static void pick_values(const sweep *s, point *p, const number_list *lists, int64_t index) {
    for (axis_id id = s->axis_count; id-- > 0;) {
        const int64_t count = list_count(&lists[id]);
        if (count > 0 && (id == AXIS_SIZE || variant_has_axis(s->benchmark, p->variant, id))) {
            p->at[id] = list_at(&lists[id], index % count);
            index /= count;
        }
    }
}

// Defaults stay within the device's limits, or are left out; only given values become skips.
static bool fit_to_device(const preset_maker *maker, point *p) {
    const device_info *const device = maker->sweep->device;
    const bool ample = p->size > GIB && p->size <= device_roomy_bytes(device);
    if (!ample) {
        p->size = MIN(p->size, maker->large_bytes);
    }
    p->global = MIN(p->global, maker->large_bytes / 4);
    p->local = MIN(p->local, axis_most_local(device));
    if (p->size != ABSENT && p->unroll != ABSENT && p->width != ABSENT) {
        p->local = MIN(p->local, MAX(1, p->size / (4 * p->width * p->unroll)));
    }
    return device_has_memory(device, p->memory);
}

static void add_grid(const preset_maker *maker, const grid *g, int variant_index) {
    sweep *const s = maker->sweep;
    number_list lists[MOST_AXES] = {0};
    int64_t count = 1;
    for (axis_id id = 0; id < s->axis_count; id++) {
        const list_rules rules =
            axis_rules(benchmark_axis(s->benchmark, id), s->device, maker->large_bytes);
        const char *const list = g->lists.at[id] ? g->lists.at[id] : s->benchmark->usual.at[id];
        if (list && variant_has_axis(s->benchmark, variant_index, id) &&
            list_count(&s->given[id]) == 0 && !(maker->derived & HAS(id))) {
            count *= list_parse(&lists[id], list, &rules) ? list_count(&lists[id]) : 0;
        }
    }
    for (int64_t i = 0; i < count; i++) {
        point p = point_empty();
        p.variant = variant_index;
        pick_values(s, &p, lists, i);
        if (fit_to_device(maker, &p)) {
            add_preset(s, &p);
        }
    }
    for (axis_id id = 0; id < s->axis_count; id++) {
        list_free(&lists[id]);
    }
}

static bool is_as_it_is(const preset_maker *maker, const grid *g, int variant_index) {
    const sweep *const s = maker->sweep;
    bool untouched = true;
    for (axis_id id = 0; id < s->axis_count; id++) {
        untouched &=
            !g->lists.at[id] || (variant_has_axis(s->benchmark, variant_index, id) &&
                                 list_count(&s->given[id]) == 0 && !(maker->derived & HAS(id)));
    }
    return untouched;
}

static bool is_wanted(const sweep *s, const sweep_request *request, int variant_index) {
    const variant *const v = &s->benchmark->variants[variant_index];
    bool named = request->variants.count == 0;
    for (size_t i = 0; i < request->variants.count; i++) {
        named |= benchmark_variant(s->benchmark, request->variants.items[i]) == variant_index;
    }
    return named && v->on_host == (s->device->type == DEVICE_HOST);
}

// Adds the grids that `excluded` leaves, for the variants in the bit set `variants`. Returns the
// variants that no grid had.
static uint64_t add_grids(const preset_maker *maker, uint64_t variants, unsigned excluded) {
    const benchmark *const b = maker->sweep->benchmark;
    uint64_t missing = variants;
    for (const grid *g = b->grids; WITHIN(g, b->grids, b->grid_count); g++) {
        for (int v = 0; b->variants[v].name; v++) {
            const unsigned conditions =
                is_as_it_is(maker, g, v) ? g->only & ~(unsigned)AS_IT_IS_ONLY : g->only;
            const bool in_grid =
                !g->variants || choice_index(g->variants, b->variants[v].name) >= 0;
            if (in_grid && (variants & HAS(v)) && !(conditions & excluded)) {
                add_grid(maker, g, v);
                missing &= ~HAS(v);
            }
        }
    }
    return missing;
}

static void add_presets(const preset_maker *maker, const sweep_request *request) {
    const sweep *const s = maker->sweep;
    uint64_t variants = 0;
    for (int v = 0; s->benchmark->variants[v].name; v++) {
        variants |= is_wanted(s, request, v) ? HAS(v) : 0;
    }
    const bool processor = device_is_processor(s->device);
    const unsigned excluded =
        (processor ? GPU_ONLY : CPU_ONLY) | (s->quick ? FULL_ONLY : QUICK_ONLY) | AS_IT_IS_ONLY;
    const uint64_t missing = add_grids(maker, variants, excluded);
    if (request->variants.count > 0) {
        add_grids(maker, missing, QUICK_ONLY); // asked for by name: any grid is better than none
    }
}

// The first of the three that the user left open is derived, so its default goes unused.
static axis_set derived_axis(const sweep *s) {
    static const axis_id ORDER[] = {AXIS_GLOBAL, AXIS_UNROLL, AXIS_SIZE};
    for (size_t i = 0; i < COUNT_OF(ORDER); i++) {
        if (list_count(&s->given[ORDER[i]]) == 0) {
            return HAS(ORDER[i]);
        }
    }
    return 0;
}

static void take_given(sweep *s, const sweep_request *request, axis_id id, int64_t large_bytes) {
    const axis *const a = benchmark_axis(s->benchmark, id);
    const list_rules rules = axis_rules(a, s->device, large_bytes);
    text list = {0};
    if (a->values) {
        list_add_counting(&s->given[id], (int64_t)a->values->count);
    } else if (benchmark_has_axis(s->benchmark, id) && request_find(request, a->name, &list) &&
               !list_parse(&s->given[id], list.bytes, &rules)) {
        die(EXIT_BAD_INPUT, "--%s takes %s, and '%s' gives none on %s", a->name, a->takes,
            list.bytes, s->device->name);
    }
    if (id == AXIS_SIZE && find_in_any_case(text_string(&list), "large")) {
        s->given_large_bytes = large_bytes;
    }
    text_free(&list);
}

sweep sweep_make(const benchmark *b, const sweep_request *request, const device_info *device,
                 int64_t large_bytes) {
    sweep s = {.benchmark = b, .device = device, .quick = request->quick};
    s.axis_count = benchmark_axis_count(b);
    for (axis_id id = 0; id < s.axis_count; id++) {
        take_given(&s, request, id, large_bytes);
    }
    const axis_set derived = b->any_two_fix_the_third ? derived_axis(&s) : 0;
    add_presets(&(preset_maker){&s, large_bytes, derived}, request);
    for (size_t i = 0; i < s.preset_count; i++) {
        s.count = saturating_sum(s.count, points_of(&s, &s.presets[i].p));
        s.presets[i].end = s.count;
    }
    s.count = saturating_product(s.count, MAX(1, list_count(&s.given[AXIS_SIZE])));
    return s;
}

bool sweep_varies(const sweep *s, axis_id id) {
    bool varies = list_count(&s->given[id]) > 0;
    for (size_t i = 1; i < s->preset_count; i++) {
        varies |= s->presets[i].p.at[id] != s->presets[0].p.at[id];
    }
    return varies;
}

point sweep_point(const sweep *s, int64_t index) {
    const int64_t per_size = s->presets[s->preset_count - 1].end;
    const int64_t within_size = index % per_size;
    const preset *from = s->presets;
    while (from->end <= within_size) {
        from++;
    }
    const int64_t within_preset = within_size - (from > s->presets ? from[-1].end : 0);
    point p = from->p;
    pick_values(s, &p, s->given, index / per_size * points_of(s, &p) + within_preset);
    for (axis_id id = 0; id < AXIS_OWN; id++) {
        p.defaults |= list_count(&s->given[id]) == 0 ? HAS(id) : 0;
    }
    p.defaults |= p.size == s->given_large_bytes ? HAS(AXIS_SIZE) : 0;
    return p;
}

bool sweep_admits(const sweep *s, int64_t index) {
    if (!s->benchmark->tuning) {
        return true;
    }
    const point p = sweep_point(s, index);
    return s->benchmark->tuning->admits(s->benchmark, &p, s->device);
}

bool sweep_goes_on(const sweep *s, int64_t sifted) {
    return activity_goes_on("applying the restrictions to the combinations", sifted, s->count);
}

int64_t sweep_count_points(const sweep *s) {
    if (!s->benchmark->tuning || s->count > MOST_POINTS) {
        return s->count;
    }
    int64_t points = 0;
    for (int64_t index = 0; index < s->count && sweep_goes_on(s, index); index++) {
        points += sweep_admits(s, index);
    }
    activity_hide();
    return points;
}

void sweep_free(sweep *s) {
    for (axis_id id = 0; id < s->axis_count; id++) {
        list_free(&s->given[id]);
    }
    free(s->presets);
}
