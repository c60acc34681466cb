#include "checker/reduction.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/units.h"
#include "checker/gap.h"
#include "formats/output.h"

enum { MOST_LOOKS = 4096 };

// A buffer that the application filled.
typedef struct {
    const char *name;
    text head;     // its argument, up to the data
    snapshot data; // what is left of the application's
    text made_up;  // the DATA that has taken the place of that, if any
    bool is_on_disk;
} stock;

typedef struct {
    const subject *original;
    const reduction_setup *setup;
    const char *path;
    int64_t deadline_ns;
    json_t *root;
    stock *stocks;
    size_t count;
    // Of the last case that failed.
    failure_kind kind;
    run_gap gap;
    run right;
} reduction;

// Sets `name` to that of a file beside the case, and writes or, with no bytes, removes it.
static void put_file(const reduction *r, text *name, const char *stem, const char *ending,
                     const void *bytes, size_t length) {
    text path = {0};
    text_clear(name);
    text_printf(name, "%s%s", stem, ending);
    text_printf(&path, "%.*s%s", (int)os_folder_length(r->path), r->path, name->bytes);
    if (bytes) {
        output_write(path.bytes, &(text){.bytes = (char *)bytes, .length = length});
    } else {
        remove(path.bytes);
    }
    text_free(&path);
}

static const remains *find_memory(const run *ran, const char *name) {
    for (const remains *m = ran->memories; WITHIN(m, ran->memories, ran->count); m++) {
        if (strcmp(m->name, name) == 0) {
            return m;
        }
    }
    return NULL;
}

// With `right`, the case also expects its outputs.
static text spell_case(reduction *r, const run *right) {
    text name = {0};
    for (stock *one = r->stocks; WITHIN(one, r->stocks, r->count); one++) {
        text spelled = {0};
        text_printf(&spelled, "%s:", one->head.bytes);
        if (!one->is_on_disk) {
            put_file(r, &name, one->name, "-before.bin",
                     one->made_up.length > 0 ? NULL : one->data.data, (size_t)one->data.bytes);
            one->is_on_disk = true;
        }
        text_printf(&spelled, one->made_up.length > 0 ? "%s" : "@%s-before.bin",
                    one->made_up.length > 0 ? one->made_up.bytes : one->name);
        const remains *const m = right ? find_memory(right, one->name) : NULL;
        if (m && !m->is_input) {
            put_file(r, &name, one->name, "-after.bin", m->found.data, (size_t)m->found.bytes);
            text_printf(&spelled, ":@%s", name.bytes);
        }
        json_object_set_new(json_object_get(r->root, "buffers"), one->name,
                            json_string(spelled.bytes));
        text_free(&spelled);
    }
    text_free(&name);
    char *const dumped = json_dumps(r->root, JSON_INDENT(2));
    text json = {0};
    text_printf(&json, "%s\n", dumped);
    free(dumped);
    return json;
}

// Other data may lead a kernel astray, so the suspect gets only what ran well elsewhere. On
// failure, `why` says so.
static run run_trusted(const reduction *r, const char *path, const text *json, text *why) {
    const reduction_setup *const setup = r->setup;
    simulation sim =
        setup->rules ? simulator_run(setup->rules, r->original, path, json) : (simulation){0};
    run right = {0};
    if (sim.how == SIMULATED_UNDEFINED) {
        text_printf(why, "The kernel breaks OpenCL's rules, so the fault is the application's: %s.",
                    sim.words.bytes);
    } else if (setup->trusted) {
        right = runner_run(setup->trusted, path, json, setup->timeout_ns);
        if (right.end.status != STATUS_OK) {
            text_printf(why, "It does not run on the trusted device: %s.", right.end.detail);
        }
    } else if (sim.how != SIMULATED_WHOLE) {
        text_printf(why, "Oclgrind gives no answer: %s. Name another device with --trust.",
                    sim.how == SIMULATED_ENDS ? "it takes too long" : sim.words.bytes);
    } else {
        right = sim.ran;
        sim.ran = (run){0};
    }
    simulation_free(&sim);
    return right;
}

// Whether the suspect fails as it did with the recorded data. The first call learns how that is.
static bool fails(reduction *r, const char *path, const text *json, text *why) {
    const bool is_first = !r->right.memories;
    run right = run_trusted(r, path, json, why);
    if (why->length > 0) {
        return false;
    }
    run found = runner_run(r->setup->suspect, path, json, r->setup->timeout_ns);
    run_gap apart = gap_to_run(&found, &right, &r->original->whole.allowed);
    const failure_kind kind = (failure_kind)found.end.kind;
    const device_info *const a = &r->setup->suspect->device;
    const device_info *const b = r->setup->trusted ? &r->setup->trusted->device : NULL;
    const bool are_twins = b && strcmp(a->name, b->name) == 0 && strcmp(a->driver, b->driver) == 0;
    const bool failed =
        is_first ? status_is_failure(failure_status(kind)) ||
                       apart.width >= (are_twins ? GAP_ROUNDING : GAP_WIDE)
                 : kind == r->kind && apart.width >= r->gap.width && apart.memory == r->gap.memory;
    if (failed) {
        run_free(&r->right);
        text_free(&r->gap.words);
        r->right = right;
        r->gap = apart;
        r->kind = kind;
    } else {
        text_printf(why,
                    kind == FAILURE_NONE ? "The two devices agree on it.%s"
                                         : "It does not run on the device: %s.",
                    found.end.detail);
        run_free(&right);
        text_free(&apart.words);
    }
    r->deadline_ns = kind == FAILURE_TIMEOUT ? 0 : r->deadline_ns;
    run_free(&found);
    return failed;
}

static bool still_fails(reduction *r) {
    if (os_now_ns() >= r->deadline_ns) {
        return false;
    }
    text json = spell_case(r, NULL);
    text ignored = {0};
    const bool failed = fails(r, r->path, &json, &ignored);
    text_free(&json);
    text_free(&ignored);
    return failed;
}

typedef struct {
    double number;
    uint64_t bits;
} looked_at;

static int by_number(const void *a, const void *b) {
    return ORDER(((const looked_at *)a)->number, ((const looked_at *)b)->number);
}

// The middle nine tenths of the values give the range. Indices then stay valid, and what lay in
// unused parts of the buffer does not count.
static void add_random_like(text *out, const snapshot *data) {
    const scalar_type *const type = data->layout.fields->type;
    const int64_t count = data->bytes / type->bytes;
    looked_at looks[MOST_LOOKS] = {{0}};
    size_t taken = 0;
    for (int64_t i = 0; i < count; i += (count / MOST_LOOKS + 1) | 1) {
        const uint64_t bits = scalar_load(type, data->data + i * type->bytes);
        const double number = number_of(type, bits);
        if (isfinite(number)) {
            looks[taken++] = (looked_at){.number = number, .bits = bits};
        }
    }
    qsort(looks, taken, sizeof *looks, by_number);
    const looked_at *const low = &looks[taken / 20];
    const looked_at *const high = &looks[MAX(taken, 1) - 1 - taken / 20];
    if (low->number < high->number) {
        text_add(out, "random=");
        scalar_add(out, type, low->bits);
        text_add(out, "..");
    }
    scalar_add(out, type, high->bits);
}

// Tries random values, or zeros, in these buffers, and keeps them if the failure stays.
static bool replace(reduction *r, stock *first, size_t count, bool by_zeros) {
    for (stock *one = first; WITHIN(one, first, count); one++) {
        if (by_zeros) {
            text_add(&one->made_up, "zeros");
        } else {
            add_random_like(&one->made_up, &one->data);
        }
        one->is_on_disk = false;
    }
    const bool stays = still_fails(r);
    for (stock *one = first; !stays && WITHIN(one, first, count); one++) {
        text_clear(&one->made_up);
        one->is_on_disk = false;
    }
    return stays;
}

static int64_t count_kept_bytes(const snapshot *data, int64_t start, int64_t end) {
    const scalar_type *const type = data->layout.fields->type;
    int64_t bytes = 0;
    for (int64_t at = start; at < end; at += type->bytes) {
        bytes += scalar_load(type, data->data + at) != 0 ? type->bytes : 0;
    }
    return bytes;
}

static void clear_pieces(reduction *r, stock *one, int64_t piece_bytes) {
    unsigned char *const saved = allocate((size_t)piece_bytes, 1);
    for (int64_t at = 0; at < one->data.bytes && os_now_ns() < r->deadline_ns; at += piece_bytes) {
        const int64_t bytes = MIN(piece_bytes, one->data.bytes - at);
        if (count_kept_bytes(&one->data, at, at + bytes) == 0) {
            continue;
        }
        memcpy(saved, one->data.data + at, (size_t)bytes);
        memset(one->data.data + at, 0, (size_t)bytes);
        one->is_on_disk = false;
        if (!still_fails(r)) {
            memcpy(one->data.data + at, saved, (size_t)bytes);
            one->is_on_disk = false;
        }
    }
    free(saved);
}

// Delta debugging: all buffers at once, then each, and then ever smaller pieces of the rest.
static void reduce(reduction *r) {
    if (replace(r, r->stocks, r->count, false)) {
        return;
    }
    int64_t piece_bytes = 1;
    for (stock *one = r->stocks; WITHIN(one, r->stocks, r->count); one++) {
        if (!replace(r, one, 1, false) && !replace(r, one, 1, true)) {
            while (piece_bytes < one->data.bytes) {
                piece_bytes *= 2;
            }
        }
    }
    while ((piece_bytes /= 2) > 0) {
        for (stock *one = r->stocks; WITHIN(one, r->stocks, r->count); one++) {
            if (one->made_up.length == 0 && piece_bytes < one->data.bytes &&
                piece_bytes >= one->data.layout.grain_bytes) {
                clear_pieces(r, one, piece_bytes);
            }
        }
    }
}

static void take_stock(reduction *r) {
    json_t *const buffers = json_object_get(r->root, "buffers");
    r->stocks = allocate(json_object_size(buffers), sizeof *r->stocks);
    for (void *at = json_object_iter(buffers); at; at = json_object_iter_next(buffers, at)) {
        const char *const spelled = json_string_value(json_object_iter_value(at));
        const char *const data = spelled ? strstr(spelled, ":@") : NULL;
        const remains *const m = find_memory(&r->right, json_object_iter_key(at));
        if (data && m && m->before.data) {
            stock *const one = &r->stocks[r->count++];
            one->name = json_object_iter_key(at);
            const layout held = true_layout(m, &r->original->whole.allowed);
            if (m->is_bytes) {
                text_printf(&one->head, "%s:%s:%" PRId64, m->is_input ? "in" : "inout",
                            held.fields->type->name, m->before.bytes / held.grain_bytes);
            } else {
                text_add_bytes(&one->head, spelled, (size_t)(data - spelled));
            }
            one->data = snapshot_make(&held, m->before.bytes);
            memcpy(one->data.data, m->before.data, (size_t)m->before.bytes);
        }
    }
}

static void tell(const reduction *r, text *story) {
    text kept = {0};
    for (const stock *one = r->stocks; WITHIN(one, r->stocks, r->count); one++) {
        const int64_t bytes = count_kept_bytes(&one->data, 0, one->data.bytes);
        if (one->made_up.length == 0 && bytes > 0) {
            text_join(&kept, ", ", readable_bytes(bytes).s);
            text_printf(&kept, " of %s", one->name);
        }
    }
    text_printf(story, "The launch is an application's, and the right outputs come from %s. ",
                r->setup->trusted ? r->setup->trusted->device.name : "Oclgrind");
    text_printf(
        story,
        kept.length == 0
            ? "It fails with made-up data too, so its buffers hold none of the application's%s."
            : "It still holds the application's data, and what is computed from that: %s.",
        text_string(&kept));
    text_add(story, kept.length > 0 && os_now_ns() >= r->deadline_ns
                        ? " Removing data stopped early, for lack of time or at a hang."
                        : "");
    text_free(&kept);
}

bool reduce_case(const subject *s, const reduction_setup *setup, const char *path, text *story) {
    reduction r = {.original = s, .setup = setup, .path = path, .deadline_ns = INT64_MAX};
    if (!fails(&r, s->path, &s->json, story)) {
        return false;
    }
    r.deadline_ns = MIN(r.deadline_ns, saturating_sum(os_now_ns(), setup->max_time_ns));
    r.root = json_deep_copy(s->root);
    json_object_del(r.root, "recorded");
    text code = {0};
    text name = {0};
    source_add_standalone(&s->whole.tuned.source, s->whole.files, &code);
    put_file(&r, &name, "kernel", ".cl", code.bytes, code.length);
    json_object_set_new(r.root, "source", json_string(name.bytes));
    take_stock(&r);
    reduce(&r);
    if (r.gap.width == GAP_ROUNDING) {
        json_object_del(r.root, "tolerance");
    }
    text json = spell_case(&r, &r.right);
    output_write(path, &json);
    tell(&r, story);
    for (stock *one = r.stocks; WITHIN(one, r.stocks, r.count); one++) {
        text_free(&one->head);
        text_free(&one->made_up);
        snapshot_free(&one->data);
    }
    text *const owned[] = {&json, &code, &name, &r.gap.words};
    for (size_t i = 0; i < COUNT_OF(owned); i++) {
        text_free(owned[i]);
    }
    free(r.stocks);
    run_free(&r.right);
    json_decref(r.root);
    return true;
}
