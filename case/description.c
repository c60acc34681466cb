#include "case/description.h"

#include <stdlib.h>
#include <string.h>

const case_key CASE_KEYS[] = {
    {.name = "define",
     .field = FIELD_MACRO,
     .form = TAKES_NAMES,
     .letter = 'D',
     .value_name = "NAME=LIST",
     .help = "A macro to sweep, which says how to compute. Each is an axis. 'NAME={EXPR}' follows "
             "the others instead."},
    {.name = "problem",
     .field = FIELD_MACRO,
     .form = TAKES_NAMES,
     .value_name = "NAME=LIST",
     .help = "A macro that says what to compute. Each combination has its own right answer and its "
             "own winner."},
    {.name = "let",
     .field = FIELD_MACRO,
     .form = TAKES_NAMES,
     .value_name = "NAME=LIST",
     .help = "Like --problem, but only expressions see the name. It is no macro."},
    {.name = "require",
     .field = FIELD_REQUIRE,
     .form = TAKES_EACH,
     .value_name = "EXPR",
     .help = "Leave out the combinations for which this is false. May repeat."},
    {.name = "kernel",
     .field = FIELD_KERNEL,
     .form = TAKES_LIST,
     .value_name = "LIST",
     .help = "The kernels to run, which then race. Default: the source's only one."},
    {.name = "global",
     .field = FIELD_GLOBAL,
     .form = TAKES_LIST,
     .value_name = "LIST",
     .help = "Work-items, in 1 to 3 dimensions: 1M, 4096x4096, '{N/WX}x{N}'."},
    {.name = "local",
     .field = FIELD_LOCAL,
     .form = TAKES_LIST,
     .value_name = "LIST",
     .help = "Work-group shapes: 16x16, 8..64x4, '{TX}x{TY}'. `auto` lets the driver choose, `all` "
             "is every shape of powers of two that fits, and `divisors` every one that divides the "
             "global size. "
             "Default: auto,all. Of several launches, 2:LIST is for the second."},
    {.name = "round-up",
     .field = FIELD_ROUND_UP,
     .form = TAKES_FLAG,
     .help = "Round each side of the global size up to a multiple of the local size."},
    {.name = "global-offset",
     .field = FIELD_OFFSET,
     .value_name = "SHAPE",
     .help = "The first global ID of each dimension."},
    {.name = "buffer",
     .field = FIELD_BUFFER,
     .form = TAKES_NAMES,
     .value_name = "NAME=ARGUMENT",
     .help = "A buffer that arguments can name, also twice."},
    {.name = "arg",
     .field = FIELD_ARG,
     .form = TAKES_EACH,
     .value_name = "ARGUMENT",
     .help = "The kernel's next argument."},
    {.name = "build-options",
     .field = FIELD_BUILD_OPTIONS,
     .value_name = "TEXT",
     .help = "For the OpenCL compiler."},
    {.name = "reference",
     .field = FIELD_KERNEL,
     .of_reference = true,
     .value_name = "[FILE:]KERNEL",
     .help = "Takes the same arguments and gives the right answer. It is built with the first "
             "value of each -D."},
    {.name = "reference-source",
     .field = FIELD_SOURCE,
     .form = TAKES_EACH,
     .of_reference = true,
     .value_name = "FILE",
     .help = "The reference's own source. May repeat."},
    {.name = "reference-global",
     .field = FIELD_GLOBAL,
     .of_reference = true,
     .value_name = "SHAPE",
     .help = "The reference's work-items. Default: as the first point."},
    {.name = "reference-local",
     .field = FIELD_LOCAL,
     .of_reference = true,
     .value_name = "SHAPE",
     .help =
         "Its work-group. Default: auto after --reference-global, and else as the first point."},
    {.name = "reference-build-options",
     .field = FIELD_BUILD_OPTIONS,
     .of_reference = true,
     .value_name = "TEXT",
     .help = "Default: --build-options without those that relax arithmetic."},
    {.name = "against",
     .field = FIELD_AGAINST,
     .value_name = "POINT",
     .help = "Hold the outputs against this point, which gets no row: 'local=64 TILE=8'. A row's "
             "command has it."},
    {.name = "tolerance",
     .field = FIELD_TOLERANCE,
     .value_name = "T",
     .help =
         "Let a real differ by T times its size, or the median size in its output if that is more. "
         "`bits` demands every bit, and `rounding` allows what correct devices differ by. Default: "
         "0."},
    {.name = "abs-tolerance",
     .field = FIELD_ABS_TOLERANCE,
     .value_name = "A",
     .help = "Let it differ by A more, for outputs that cancel to about zero."},
    {.name = "save-outputs",
     .field = FIELD_SAVE_OUTPUTS,
     .value_name = "FOLDER",
     .help = "Save the right outputs as .npy files, and those of the first wrong point."},
    {.name = "flops",
     .field = FIELD_FLOPS,
     .value_name = "EXPR",
     .help = "Floating-point operations in one run. The figure is then GFLOP/s."},
    {.name = "ops",
     .field = FIELD_OPS,
     .value_name = "EXPR",
     .help = "Other operations in one run. The figure is then GOP/s."},
    {.name = "bytes-moved",
     .field = FIELD_BYTES_MOVED,
     .value_name = "EXPR",
     .help = "For gb_per_s. Default: each buffer once, and inout twice."},

    {.name = "source", .field = FIELD_SOURCE, .form = TAKES_EACH},
    {.name = "binary", .field = FIELD_BINARY},
    {.name = "unit-options", .field = FIELD_UNIT_OPTIONS, .form = TAKES_EACH},
    {.name = "buffers", .field = FIELD_BUFFER, .form = TAKES_NAMES},
    {.name = "args", .field = FIELD_ARG, .form = TAKES_EACH},

    {.name = "kernel", .field = FIELD_KERNEL, .form = TAKES_LIST, .in_launch = true},
    {.name = "global", .field = FIELD_GLOBAL, .form = TAKES_LIST, .in_launch = true},
    {.name = "local", .field = FIELD_LOCAL, .form = TAKES_LIST, .in_launch = true},
    {.name = "global-offset", .field = FIELD_OFFSET, .in_launch = true},
    {.name = "round-up", .field = FIELD_LAUNCH_ROUND_UP, .form = TAKES_FLAG, .in_launch = true},
    {.name = "args", .field = FIELD_ARG, .form = TAKES_EACH, .in_launch = true},
    {0},
};

const case_key *case_key_named(const char *name, bool in_launch) {
    for (const case_key *key = CASE_KEYS; key->name; key++) {
        if (key->in_launch == in_launch && strcmp(key->name, name) == 0) {
            return key;
        }
    }
    return NULL;
}

static setting *append(description *self, setting said) {
    said.value = duplicate(said.value);
    said.place = duplicate(said.place);
    self->items = room_for_one_more(self->items, self->count, sizeof *self->items);
    self->items[self->count] = said;
    return &self->items[self->count++];
}

static bool names_reference(const setting *said) {
    return said->key->field == FIELD_KERNEL && said->key->of_reference;
}

void description_add(description *self, setting said) {
    said.of_reference |= said.key->of_reference;
    char *const colon = strrchr(said.value, ':');
    if (colon && names_reference(&said)) {
        setting file = said;
        file.key = case_key_named("reference-source", false);
        append(self, file)->value[colon - said.value] = '\0';
        said.value = colon + 1;
    }
    char *end = NULL;
    const unsigned long number = strtoul(said.value, &end, 10);
    if ((said.key->field == FIELD_GLOBAL || said.key->field == FIELD_LOCAL) && said.is_option &&
        *end == ':' && number >= 1 && number <= MOST_LAUNCHES) {
        said.launch = number - 1;
        said.is_numbered = true;
        said.value = end + 1;
    }
    append(self, said);
}

void description_add_option(description *self, const case_key *key, const char *value) {
    text place = {0};
    text_printf(&place, "--%s", key->name);
    description_add(self, (setting){.key = key,
                                    .is_option = true,
                                    .value = (char *)(key->form == TAKES_FLAG ? "true" : value),
                                    .place = place.bytes});
    text_free(&place);
}

static bool is_in_slot(const setting *said, setting_slot slot) {
    return said->key->field == slot.field && said->of_reference == slot.of_reference &&
           said->launch == slot.launch;
}

static bool counts_operations(const setting *said) {
    return said->key->field == FIELD_FLOPS || said->key->field == FIELD_OPS;
}

static bool replaces(const setting *newer, const setting *older) {
    const case_field field = older->key->field;
    if (names_reference(newer) && older->of_reference &&
        (older->is_numbered || field == FIELD_SOURCE)) {
        return !older->is_option; // the whole of the file's reference goes
    }
    if (newer->key->form == TAKES_NAMES) {
        const size_t length = strcspn(newer->value, "=");
        // A macro of another kind stays, so that the clash is refused.
        return (field == FIELD_BUFFER ? newer->key->field == field : newer->key == older->key) &&
               strcspn(older->value, "=") == length &&
               strncmp(newer->value, older->value, length) == 0;
    }
    return (counts_operations(newer) && counts_operations(older)) ||
           is_in_slot(older, (setting_slot){.field = newer->key->field,
                                            .of_reference = newer->of_reference,
                                            .launch = newer->launch});
}

static void release(setting *said) {
    free(said->value);
    free(said->place);
}

// A name keeps its place, which is that of its axis, or of its buffer's random data.
static void overlay(description *self, const setting *newer, bool last_only) {
    const bool outranks_options = last_only && newer->key->field <= FIELD_LOCAL;
    size_t place = SIZE_MAX;
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        setting *const older = &self->items[i];
        if ((!older->is_option || outranks_options) && replaces(newer, older)) {
            place = newer->key->form == TAKES_NAMES ? MIN(place, kept) : place;
            release(older);
        } else {
            self->items[kept++] = *older;
        }
    }
    self->count = kept;
    const setting added = *append(self, *newer);
    if (place < kept) {
        memmove(self->items + place + 1, self->items + place, (kept - place) * sizeof added);
        self->items[place] = added;
    }
}

void description_overlay(description *self, const description *options, bool last_only) {
    for (size_t i = 0; i < options->count; i++) {
        overlay(self, &options->items[i], last_only);
    }
}

void description_free(description *self) {
    for (size_t i = 0; i < self->count; i++) {
        release(&self->items[i]);
    }
    free(self->items);
    free(self->path);
    *self = (description){0};
}

const setting *description_next(const description *self, setting_slot slot,
                                const setting *previous) {
    for (size_t i = previous ? (size_t)(previous - self->items) + 1 : 0; i < self->count; i++) {
        if (is_in_slot(&self->items[i], slot)) {
            return &self->items[i];
        }
    }
    return NULL;
}

const setting *description_last(const description *self, setting_slot slot) {
    const setting *last = NULL;
    for (const setting *said = NULL; (said = description_next(self, slot, said));) {
        last = said;
    }
    return last;
}

size_t description_count_launches(const description *self, bool of_reference) {
    size_t count = !of_reference;
    for (const setting *said = self->items; WITHIN(said, self->items, self->count); said++) {
        if (said->key->field == FIELD_KERNEL && said->of_reference == of_reference) {
            count = MAX(count, said->launch + 1);
        }
    }
    return count;
}

static void keep_string(text *out, const char *string) {
    text_add_bytes(out, string, strlen(string) + 1);
}

void description_keep(const description *self, text *out) {
    keep_string(out, self->path ? self->path : "");
    text_add_bytes(out, &self->count, sizeof self->count);
    for (const setting *said = self->items; WITHIN(said, self->items, self->count); said++) {
        text_add_bytes(out, &(uint8_t){(uint8_t)(said->key - CASE_KEYS)}, 1);
        text_add_bytes(out, said, sizeof *said);
        keep_string(out, said->value);
        keep_string(out, said->place);
    }
}

const char *description_recall(description *self, const char *kept) {
    self->path = *kept ? duplicate(kept) : NULL;
    kept += strlen(kept) + 1;
    size_t count = 0;
    memcpy(&count, kept, sizeof count);
    for (kept += sizeof count; count > 0; count--) {
        setting said;
        memcpy(&said, kept + 1, sizeof said);
        said.key = &CASE_KEYS[(uint8_t)*kept];
        said.value = (char *)kept + 1 + sizeof said;
        said.place = said.value + strlen(said.value) + 1;
        kept = said.place + strlen(said.place) + 1;
        append(self, said);
    }
    return kept;
}
