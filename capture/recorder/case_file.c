#include "recorder/case_file.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "case/argument.h"
#include "case/guess.h"
#include "recorder/sources.h"

// Memories that overlap are one buffer of the case, which the first of them stands for.
typedef struct {
    int64_t start, end; // in their root
    char name[WORD_BYTES + 8];
    const scalar_type *declared; // NULL unless a parameter names a type other than bytes
    bool is_mixed;               // some parameter names another type than the case will
    bool may_change;
} region;

typedef struct {
    archive *archive;
    const take *take;
    size_t first[MOST_PARAMETERS]; // of each memory's region
    region regions[MOST_PARAMETERS];
    bool kept;
} writing;

void take_free(take *t) {
    text_free(&t->recipe);
    text_free(&t->binary);
    for (size_t i = 0; i < t->value_count; i++) {
        text_free(&t->values[i]);
    }
    for (size_t i = 0; i < t->content_count; i++) {
        free(t->contents[i]);
    }
}

void add_sides(text *out, const int64_t *sides, int64_t dimensions) {
    for (int64_t d = 0; d < dimensions; d++) {
        text_printf(out, "%s%" PRId64, d > 0 ? "x" : "", sides[d]);
    }
}

void add_driver(text *out, const device_note *device) {
    text both = {0};
    text_printf(&both, "%s %s", device->platform, device->driver);
    text_add_line(out, both.bytes);
    text_free(&both);
}

// Empties the text.
static json_t *json_of(text *t) {
    text line = {0};
    text_add_line(&line, text_string(t));
    json_t *const made = json_string(text_string(&line));
    text_free(&line);
    text_free(t);
    return made;
}

static json_t *json_line(const char *string) {
    text copy = {0};
    text_add(&copy, string);
    return json_of(&copy);
}

static void merge_overlaps(writing *w) {
    const call_note *const call = &w->take->call;
    for (size_t i = 0; i < call->memory_count; i++) {
        w->first[i] = i;
    }
    for (size_t i = 0; i < call->memory_count; i++) {
        for (size_t j = 0; j < i; j++) {
            const memory_note *const a = &call->memories[i];
            const memory_note *const b = &call->memories[j];
            const bool overlap = a->root == b->root && !*a->pixel && !*b->pixel &&
                                 a->offset < b->offset + b->bytes &&
                                 b->offset < a->offset + a->bytes;
            const size_t kept = MIN(w->first[i], w->first[j]);
            const size_t dropped = MAX(w->first[i], w->first[j]);
            for (size_t k = 0; overlap && k <= i; k++) {
                w->first[k] = w->first[k] == dropped ? kept : w->first[k];
            }
        }
    }
    for (size_t i = 0; i < call->memory_count; i++) {
        const memory_note *const m = &call->memories[i];
        region *const r = &w->regions[w->first[i]];
        r->start = w->first[i] == i ? m->offset : MIN(r->start, m->offset);
        r->end = MAX(r->end, m->offset + m->bytes);
    }
}

static bool is_free_name(const writing *w, const char *name) {
    bool is_free =
        (isalpha((unsigned char)*name) || *name == '_') && choice_index("null sampler", name) < 0;
    for (const char *at = name; *at; at++) {
        is_free &= isalnum((unsigned char)*at) || *at == '_';
    }
    for (size_t i = 0; i < MOST_PARAMETERS; i++) {
        is_free &= strcmp(w->regions[i].name, name) != 0;
    }
    return is_free;
}

static void describe_regions(writing *w) {
    const call_note *const call = &w->take->call;
    for (size_t i = 0; i < call->argument_count; i++) {
        const argument_note *const a = &call->arguments[i];
        if (a->how != PASSED_MEMORY) {
            continue;
        }
        region *const r = &w->regions[w->first[a->memory]];
        if (!*r->name && is_free_name(w, a->declared.name)) {
            snprintf(r->name, sizeof r->name, "%s", a->declared.name);
        } else if (!*r->name) {
            snprintf(r->name, sizeof r->name, "argument_%zu_", i + 1);
        }
        element_type type;
        if (element_type_parse(a->declared.type, &type) && type.scalar->bytes > 1) {
            const bool fits = (r->end - r->start) % type.scalar->bytes == 0;
            r->is_mixed |= !fits || (r->declared && r->declared != type.scalar);
            if (fits && (!r->declared || !a->declared.is_read_only)) {
                r->declared = type.scalar;
            }
        }
        r->may_change |= !a->declared.is_read_only && !call->memories[a->memory].is_read_only;
    }
}

// The region's bytes, from the contents that start at `base`. The caller frees them.
static uint8_t *assemble(const writing *w, size_t first, size_t base) {
    const region *const r = &w->regions[first];
    uint8_t *const bytes = allocate((size_t)(r->end - r->start), 1);
    for (size_t i = 0; i < w->take->call.memory_count; i++) {
        const memory_note *const m = &w->take->call.memories[i];
        if (w->first[i] == first) {
            memcpy(bytes + m->offset - r->start, w->take->contents[base + i], (size_t)m->bytes);
        }
    }
    return bytes;
}

static void add_data(writing *w, text *out, const void *bytes, int64_t length) {
    text_add(out, ":@");
    w->kept = w->kept && archive_keep(w->archive, bytes, (size_t)length, out);
}

// What the launch may write is `inout` even if it stayed as it was, which may be the very fault.
static json_t *buffer_of(writing *w, size_t first) {
    const region *const r = &w->regions[first];
    const memory_note *const m = &w->take->call.memories[first];
    const int64_t bytes = r->end - r->start;
    uint8_t *const before = assemble(w, first, 0);
    uint8_t *const after = w->take->failure ? NULL : assemble(w, first, w->take->call.memory_count);
    const bool changed = after && memcmp(before, after, (size_t)bytes) != 0;
    const bool is_output = changed || r->may_change;
    text spelled = {0};
    text_add(&spelled, is_output ? "inout:" : "in:");
    if (*m->pixel) {
        text_printf(&spelled, "%s:", m->pixel);
        add_sides(&spelled, m->sides, m->sides[2] > 0 ? 3 : 2);
    } else {
        // What an output held before says nothing of it.
        const scalar_type *const type =
            r->declared ? r->declared
            : changed || !is_output
                ? guess_type(changed ? before : NULL, changed ? after : before, bytes)
                : scalar_type_of(KIND_UNSIGNED, 1);
        // A buffer of structs goes to a pointer of any type.
        text_printf(&spelled, r->is_mixed ? "struct(%s):%" PRId64 : "%s:%" PRId64, type->name,
                    bytes / type->bytes);
    }
    add_data(w, &spelled, before, bytes);
    if (is_output && after) {
        add_data(w, &spelled, after, bytes);
    }
    free(before);
    free(after);
    return json_of(&spelled);
}

static void add_value(text *out, const argument_note *a, const text *value) {
    element_type type;
    if (!element_type_parse(a->declared.type, &type) || element_bytes(type) != a->bytes) {
        text_add(out, "bytes:");
        for (size_t i = 0; i < value->length; i++) {
            text_printf(out, "%02x", (unsigned char)value->bytes[i]);
        }
        return;
    }
    text_printf(out, type.lanes > 1 ? "%s%" PRId64 : "%s", type.scalar->name, type.lanes);
    for (int64_t lane = 0; lane < type.lanes; lane++) {
        text_add(out, lane > 0 ? "," : ":");
        scalar_add(out, type.scalar,
                   scalar_load(type.scalar, value->bytes + lane * type.scalar->bytes));
    }
}

static void add_local_memory(text *out, const argument_note *a) {
    element_type type;
    if (!element_type_parse(a->declared.type, &type) || a->bytes % type.scalar->bytes != 0) {
        type.scalar = scalar_type_of(KIND_UNSIGNED, 1);
    }
    text_printf(out, "local:%s:%" PRId64, type.scalar->name, a->bytes / type.scalar->bytes);
}

static void add_sampler(text *out, const argument_note *a) {
    string_list modes = {0};
    string_list_split(&modes, ADDRESSING_MODES, " ");
    text_printf(out, "sampler:%s,%s%s", modes.items[(size_t)a->sampler.addressing % modes.count],
                a->sampler.linear ? "linear" : "nearest",
                a->sampler.normalized ? ",normalized" : "");
    string_list_free(&modes);
}

static void add_memory(text *out, const writing *w, const argument_note *a) {
    const memory_note *const m = &w->take->call.memories[a->memory];
    const region *const r = &w->regions[w->first[a->memory]];
    text_add(out, r->name);
    if (m->bytes < r->end - r->start) {
        text_printf(out, "+%" PRId64 ":%" PRId64, m->offset - r->start, m->bytes);
    }
}

static json_t *arguments_of(const writing *w) {
    json_t *const all = json_array();
    const text *value = w->take->values;
    for (size_t i = 0; i < w->take->call.argument_count; i++) {
        const argument_note *const a = &w->take->call.arguments[i];
        text spelled = {0};
        switch (a->how) {
        case PASSED_VALUE:
            add_value(&spelled, a, value++);
            break;
        case PASSED_LOCAL:
            add_local_memory(&spelled, a);
            break;
        case PASSED_NULL:
            text_add(&spelled, "null");
            break;
        case PASSED_MEMORY:
            add_memory(&spelled, w, a);
            break;
        case PASSED_SAMPLER:
            add_sampler(&spelled, a);
            break;
        }
        json_array_append_new(all, json_of(&spelled));
    }
    return all;
}

static json_t *launch_of(const writing *w, const char *kernel) {
    const launch_shape *const grid = &w->take->call.shape;
    json_t *const launch = json_pack("{so}", "kernel", json_line(kernel));
    text sides = {0};
    add_sides(&sides, grid->global, grid->dimensions);
    json_object_set_new(launch, "global", json_of(&sides));
    add_sides(&sides, grid->local, grid->local[0] > 0 ? grid->dimensions : 0);
    text_add(&sides, grid->local[0] > 0 ? "" : "auto");
    json_object_set_new(launch, "local", json_of(&sides));
    if (grid->offset[0] || grid->offset[1] || grid->offset[2]) {
        add_sides(&sides, grid->offset, grid->dimensions);
        json_object_set_new(launch, "global-offset", json_of(&sides));
    }
    json_object_set_new(launch, "args", arguments_of(w));
    return launch;
}

bool case_file_write(archive *s, const char *name, const sighting *seen, const take *t) {
    writing w = {.archive = s, .take = t};
    merge_overlaps(&w);
    describe_regions(&w);
    text words = {0};
    add_driver(&words, &seen->device);
    json_t *const recorded =
        json_pack("{soso}", "device", json_line(seen->device.name), "driver", json_of(&words));
    if (t->failure) {
        json_object_set_new(recorded, "failure", json_line(t->failure));
    }
    json_t *const root = json_pack("{siso}", "version", 1, "recorded", recorded);
    if (t->recipe.length > 0) {
        w.kept = sources_keep(s, &t->recipe, root);
    } else {
        w.kept = archive_keep(s, t->binary.bytes, t->binary.length, &words);
        json_object_set_new(root, "binary", json_of(&words));
    }
    json_t *const buffers = json_object();
    for (size_t i = 0; i < t->call.memory_count; i++) {
        if (w.first[i] == i) {
            json_object_set_new(buffers, w.regions[i].name, buffer_of(&w, i));
        }
    }
    json_object_update_new(root, json_pack("{sos[o]ss}", "buffers", buffers, "launches",
                                           launch_of(&w, seen->kernel), "tolerance", "rounding"));
    char *const dumped = json_dumps(root, JSON_INDENT(2));
    text_printf(&words, "%s\n", dumped);
    const bool written = w.kept && archive_write(s, name, words.bytes, words.length);
    free(dumped);
    text_free(&words);
    json_decref(root);
    return written;
}
