#include "tune/signature.h"

#include <inttypes.h>
#include <string.h>

#include "os/os.h"

static uint64_t hash_files(uint64_t hash, const program_source *source, size_t first, size_t end) {
    text all = {0};
    for (size_t i = first; i < end; i++) {
        text_add(&all, text_string(&source->files[i]->contents));
    }
    hash = hash_string(hash, text_string(&all));
    text_free(&all);
    return hash;
}

// As the case's file has it, from whatever folder that was reached.
static uint64_t hash_as_written(uint64_t hash, const kernel_case *c, const char *typed) {
    const size_t folder = c->said.path ? os_folder_length(c->said.path) : 0;
    text written = {0};
    for (const char *at = typed; *at; at++) {
        text_add_bytes(&written, at, 1);
        const size_t length = written.length;
        const size_t blank = length > 2 && *at == ' ';
        const bool starts_path =
            *at == '@' ||
            (length >= 2 + blank && strncmp(written.bytes + length - 2 - blank, "-I", 2) == 0);
        const size_t quote = at[1] == '"';
        if (folder > 0 && starts_path && strncmp(at + 1 + quote, c->said.path, folder) == 0 &&
            (!quote || at[2 + folder] == '"')) {
            at += folder + 2 * quote;
        }
    }
    hash = hash_string(hash, text_string(&written));
    text_free(&written);
    return hash;
}

static void add_condition(text *out, const char *name, const char *value) {
    if (value) {
        text_printf(out, " %s", name);
        text_add_shell_word(out, value);
    }
}

static const char *only_shape(const shape_list *list) {
    return list->named > 0 ? list->spellings.items[0] : NULL;
}

// The tuned launches have their shapes in `params`, and kernels that race their names in `variant`.
static void add_launches(text *out, const routine *r, bool is_reference) {
    for (const case_launch *l = r->launches; WITHIN(l, r->launches, r->count); l++) {
        add_condition(out, "--kernel ", is_reference || r->count > 1 ? l->kernels.items[0] : NULL);
        add_condition(out, "--global ", is_reference ? only_shape(&l->globals) : NULL);
        add_condition(out, "--local ", is_reference ? only_shape(&l->locals) : NULL);
        add_condition(out, "--global-offset ", only_shape(&l->offsets));
        for (const launch_argument *a = l->arguments; WITHIN(a, l->arguments, l->argument_count);
             a++) {
            text_printf(out, " %" PRId64 "+%s", (int64_t)a->operand,
                        a->window.typed ? a->window.typed : "");
        }
    }
}

// Whether it is one launch that takes each operand in turn, as does any reference.
static bool is_one_plain_launch(const kernel_case *c) {
    return c->tuned.count == 1 && c->tuned.launches->argument_count == c->operand_count &&
           (c->operand_count == 0 || !c->operands->name) &&
           (c->reference.count == 0 ||
            (c->shares_arguments && c->reference.launches->offsets.named == 0));
}

static void add_conditions(const kernel_case *c, text *out) {
    if (c->allowed.relative > 0) {
        text_printf(out, " --tolerance %.15g", c->allowed.relative);
    }
    add_condition(out, "--bytes-moved ", c->bytes_moved.typed);
    add_condition(out, "--flops ", c->flops.typed);
    add_condition(out, "--ops ", c->ops.typed);
    add_condition(out, "--global-offset ", only_shape(&c->tuned.launches->offsets));
    if (c->reference.count > 0) {
        const case_launch *const first = c->reference.launches;
        const program_source *const source = &c->reference.source;
        add_condition(out, "--reference-global ", only_shape(&first->globals));
        add_condition(out, "--reference-local ", only_shape(&first->locals));
        text_printf(out, " %s %" PRIx64, first->kernels.items[0],
                    hash_files(hash_files(0, source, 0, source->source_count), source,
                               source->source_count, source->count));
    }
    const setting *const strict = description_last(
        &c->said, (setting_slot){.field = FIELD_BUILD_OPTIONS, .of_reference = true});
    if (strict) {
        text_printf(out, " %" PRIx64, hash_as_written(0, c, strict->value));
    }
    if (c->allowed.rule != MATCH_VALUES || c->allowed.absolute > 0) {
        text_printf(out, " %d %.15g", c->allowed.rule, c->allowed.absolute);
    }
    if (!is_one_plain_launch(c)) {
        add_launches(out, &c->tuned, false);
        add_launches(out, &c->reference, true);
    }
}

case_signature case_sign(const kernel_case *c) {
    case_signature made = {0};
    for (size_t i = 0; i < c->operand_count; i++) {
        made.code = hash_as_written(made.code, c, c->operands[i].form.typed);
    }
    const program_source *const source = &c->tuned.source;
    const setting *const options =
        description_last(&c->said, (setting_slot){.field = FIELD_BUILD_OPTIONS});
    made.code = hash_as_written(hash_files(made.code, source, 0, source->source_count), c,
                                options ? options->value : "");
    if (source->count > source->source_count) {
        made.code = hash_files(made.code, source, source->source_count, source->count);
    }
    for (size_t i = 0; i < source->units.count; i++) {
        made.code = hash_string(made.code, source->units.items[i]);
    }
    add_conditions(c, &made.conditions);
    return made;
}

uint64_t hash_of_work(const instance *self, const case_signature *signature) {
    const kernel_case *const c = self->of;
    text rest = {0};
    text ignored = {0};
    text_add(&rest, text_string(&signature->conditions));
    // A worker writes no rows, so it need not read the files through.
    for (size_t i = 0; i < c->operand_count && !c->files->is_recalled; i++) {
        if (strchr(c->operands[i].form.typed, '@')) {
            argument a;
            instance_argument(self, i, &a, &ignored);
            data_file *const files[] = {a.input.file, a.expected.file};
            for (size_t f = 0; f < COUNT_OF(files); f++) {
                text_printf(&rest, " %" PRIx64, files[f] ? data_file_hash(files[f]) : 0);
            }
            argument_free(&a);
        }
    }
    const uint64_t hash =
        rest.length > 0 ? hash_string(signature->code, rest.bytes) : signature->code;
    text_free(&ignored);
    text_free(&rest);
    return hash;
}
