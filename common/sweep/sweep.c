#include "sweep/sweep.h"

#include <stdlib.h>
#include <string.h>

axis_set benchmark_axes(const benchmark *b) {
    axis_set axes = 0;
    for (const variant *v = b->variants; v->name; v++) {
        axes |= v->axes;
    }
    return axes;
}

int benchmark_variant(const benchmark *b, const char *name) {
    for (int i = 0; b->variants[i].name; i++) {
        if (strcasecmp(b->variants[i].name, name) == 0) {
            return i;
        }
    }
    return -1;
}

list_rules axis_rules(axis_id id, const device_info *device, int64_t large_bytes) {
    return (list_rules){
        .least = AXES[id].least,
        .most = AXES[id].most,
        .words = AXES[id].words,
        .large = id == AXIS_SIZE ? large_bytes : 0,
        .whole = id == AXIS_SIZE ? MIN(device->memory_bytes, AXES[id].most / 16) : 0,
        .most_local = id == AXIS_LOCAL ? MAX(device->max_local, 1) : 0,
    };
}

// What making the presets of one sweep needs.
typedef struct {
    sweep *sweep;
    int64_t large_bytes;
    axis_set from_grids; // neither given nor derived
} preset_maker;

static int64_t points_of(const sweep *s, const point *p) {
    const axis_set axes = s->benchmark->variants[p->variant].axes;
    int64_t count = s->own_cases;
    for (axis_id id = AXIS_SIZE + 1; id < AXIS_COUNT; id++) {
        if (axes & HAS(id)) {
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

// Sets the axes of `p` in `axes` that have a list, counting `index` through their combinations.
static void pick_values(point *p, const number_list *lists, axis_set axes, int64_t index) {
    for (int id = AXIS_COUNT - 1; id >= 0; id--) {
        const int64_t count = list_count(&lists[id]);
        if ((axes & HAS(id)) && count > 0) {
            p->at[id] = list_at(&lists[id], index % count);
            index /= count;
        }
    }
}

// Defaults stay within the device's limits, or are left out; only given values become skips.
static bool fit_to_device(const preset_maker *maker, point *p) {
    const device_info *const device = maker->sweep->device;
    const bool ample = p->size > GIB && p->size <= device_roomy_bytes(device);
    if (!ample && !maker->sweep->benchmark->holds) {
        p->size = MIN(p->size, maker->large_bytes);
    }
    p->global = MIN(p->global, maker->large_bytes / 4);
    p->local = MIN(p->local, device->max_local);
    if (p->size != ABSENT && p->unroll != ABSENT && p->width != ABSENT) {
        p->local = MIN(p->local, MAX(1, p->size / (4 * p->width * p->unroll)));
    }
    return device_has_memory(device, p->memory);
}

static void add_grid(const preset_maker *maker, const grid *g, int variant_index) {
    sweep *const s = maker->sweep;
    const axis_set axes = s->benchmark->variants[variant_index].axes & maker->from_grids;
    number_list lists[AXIS_COUNT] = {0};
    int64_t count = 1;
    for (axis_id id = 0; id < AXIS_COUNT; id++) {
        const list_rules rules = axis_rules(id, s->device, maker->large_bytes);
        const char *const list = g->lists.at[id] ? g->lists.at[id] : s->benchmark->usual.at[id];
        if ((axes & HAS(id)) && list) {
            count *= list_parse(&lists[id], list, &rules) ? list_count(&lists[id]) : 0;
        }
    }
    for (int64_t i = 0; i < count; i++) {
        point p = point_empty();
        p.variant = variant_index;
        pick_values(&p, lists, axes, i);
        if (fit_to_device(maker, &p)) {
            add_preset(s, &p);
        }
    }
    for (axis_id id = 0; id < AXIS_COUNT; id++) {
        list_free(&lists[id]);
    }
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
static unsigned add_grids(const preset_maker *maker, unsigned variants, unsigned excluded) {
    const benchmark *const b = maker->sweep->benchmark;
    unsigned missing = variants;
    for (const grid *g = b->grids; g < b->grids + b->grid_count; g++) {
        for (int v = 0; b->variants[v].name && !(g->only & excluded); v++) {
            const bool in_grid =
                !g->variants || choice_index(g->variants, b->variants[v].name) >= 0;
            if (in_grid && (variants & HAS(v))) {
                add_grid(maker, g, v);
                missing &= ~HAS(v);
            }
        }
    }
    return missing;
}

static void add_presets(const preset_maker *maker, const sweep_request *request) {
    const sweep *const s = maker->sweep;
    unsigned variants = 0;
    for (int v = 0; s->benchmark->variants[v].name; v++) {
        variants |= is_wanted(s, request, v) ? HAS(v) : 0;
    }
    const bool processor = device_is_processor(s->device);
    const unsigned excluded =
        (processor ? GPU_ONLY : CPU_ONLY) | (s->quick ? FULL_ONLY : QUICK_ONLY);
    const unsigned missing = add_grids(maker, variants, excluded);
    if (request->variants.count > 0) {
        add_grids(maker, missing, QUICK_ONLY); // asked for by name: any grid is better than none
    }
}

// The first of the three that the user left open is derived, so its default goes unused.
static axis_set derived_axis(axis_set given) {
    static const axis_id ORDER[] = {AXIS_GLOBAL, AXIS_UNROLL, AXIS_SIZE};
    for (size_t i = 0; i < COUNT_OF(ORDER); i++) {
        if (!(given & HAS(ORDER[i]))) {
            return HAS(ORDER[i]);
        }
    }
    return 0;
}

sweep sweep_make(const benchmark *b, const sweep_request *request, const device_info *device,
                 int64_t large_bytes) {
    sweep s = {.benchmark = b, .device = device, .quick = request->quick};
    s.own_cases = b->count_cases ? b->count_cases(device) : 1;
    axis_set given = 0;
    for (axis_id id = 0; id < AXIS_COUNT; id++) {
        const list_rules rules = axis_rules(id, device, large_bytes);
        const char *const list = text_string(&request->lists[id]);
        if (*list && (benchmark_axes(b) & HAS(id))) {
            if (!list_parse(&s.given[id], list, &rules)) {
                die(EXIT_BAD_INPUT, "--%s takes %s, and '%s' gives none on %s", AXES[id].name,
                    AXES[id].takes, list, device->name);
            }
            given |= HAS(id);
        }
    }
    const axis_set derived = b->any_two_fix_the_third ? derived_axis(given) : 0;
    add_presets(&(preset_maker){&s, large_bytes, ~(given | derived)}, request);

    s.varied = given;
    for (size_t i = 0; i < s.preset_count; i++) {
        s.count = saturating_sum(s.count, points_of(&s, &s.presets[i].p));
        s.presets[i].end = s.count;
        for (axis_id id = 0; id < AXIS_COUNT; id++) {
            s.varied |= s.presets[i].p.at[id] != s.presets[0].p.at[id] ? HAS(id) : 0;
        }
    }
    s.count = saturating_product(s.count, MAX(1, list_count(&s.given[AXIS_SIZE])));
    return s;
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
    const axis_set axes = s->benchmark->variants[p.variant].axes;
    p.own_case = within_preset % s->own_cases;
    pick_values(&p, s->given, axes & ~HAS(AXIS_SIZE), within_preset / s->own_cases);
    pick_values(&p, s->given, HAS(AXIS_SIZE), index / per_size);
    return p;
}

void sweep_free(sweep *s) {
    for (axis_id id = 0; id < AXIS_COUNT; id++) {
        list_free(&s->given[id]);
    }
    free(s->presets);
}

static int64_t common_divisor(int64_t a, int64_t b) {
    while (b != 0) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

int64_t sweep_order(const sweep *s, int64_t repeat, int64_t position) {
    if (repeat == 1) {
        return position;
    }
    // Any stride that shares no factor with the count visits every index once, and needs no table.
    // Each repeat also starts one index later, so no two in a row have the same order.
    int64_t stride = (int64_t)(hash_bytes(0, &repeat, sizeof repeat) % (uint64_t)s->count);
    while (common_divisor(stride, s->count) != 1) {
        stride++;
    }
    return (repeat - 1 + position * stride) % s->count;
}
