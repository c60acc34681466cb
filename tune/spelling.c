#include "tune/spelling.h"

#include <inttypes.h>
#include <string.h>

void add_option(text *out, const char *name, const char *value) {
    if (value) {
        text clean = {0};
        text_add_clean(&clean, value);
        text_printf(out, " %s", name);
        text_add_shell_word(out, text_string(&clean));
        text_free(&clean);
    }
}

static void add_single_shape(text *out, const char *name, const shape_list *list) {
    add_option(out, name, list->named > 0 ? list->spellings.items[0] : NULL);
}

// The options that bear on a row's figure or verdict, beyond the code and its arguments.
static void add_conditions(const user_program *program, text *out) {
    if (program->tolerance > 0) {
        text_printf(out, " --tolerance %.15g", program->tolerance);
    }
    add_option(out, "--bytes-moved ", program->bytes_moved.typed);
    add_option(out, "--flops ", program->flops.typed);
    add_option(out, "--ops ", program->ops.typed);
    add_single_shape(out, "--global-offset ", &program->offsets);
    add_single_shape(out, "--reference-global ", &program->reference_globals);
    add_single_shape(out, "--reference-local ", &program->reference_locals);
}

// All of `source` in schema 1, and still all of it for a sweep with no files and no conditions.
static uint64_t hash_of_code(const user_program *program) {
    static uint64_t hash;
    if (hash == 0) {
        for (size_t i = 0; i < program->argument_count; i++) {
            hash = hash_string(hash, program->forms[i].typed);
        }
        hash = hash_string(hash_string(hash, text_string(&program->source.code)),
                           program->build_options ? program->build_options : "");
        if (program->source.headers.length > 0) {
            hash = hash_string(hash, text_string(&program->source.headers));
        }
    }
    return hash;
}

static uint64_t hash_of_work(const user_program *program, const kernel_case *c) {
    text rest = {0};
    add_conditions(program, &rest);
    if (program->reference) {
        text_printf(&rest, " %s %" PRIx64, program->reference, program->reference_source.hash);
    }
    text ignored = {0};
    // A worker writes no rows, so it need not read the files through.
    for (size_t i = 0; i < program->argument_count && !program->in_worker; i++) {
        if (strchr(program->forms[i].typed, '@')) {
            argument a;
            case_argument(program, c, i, &a, &ignored);
            data_file *const files[] = {a.input.file, a.expected.file};
            for (size_t f = 0; f < COUNT_OF(files); f++) {
                text_printf(&rest, " %" PRIx64, files[f] ? data_file_hash(files[f]) : 0);
            }
            argument_free(&a);
        }
    }
    const uint64_t code = hash_of_code(program);
    const uint64_t hash = rest.length > 0 ? hash_string(code, rest.bytes) : code;
    text_free(&ignored);
    text_free(&rest);
    return hash;
}

static void add_source_hash(text *out, uint64_t hash) {
    text_printf(out, " source=%012" PRIx64, hash >> 16);
}

static void add_extent_param(text *out, const char *name, const extent *e) {
    text spelled = {0};
    extent_add(&spelled, e);
    params_add(out, name, spelled.bytes);
    text_free(&spelled);
}

// A sweep of one kernel whose problems are just its global sizes says nothing.
static void add_problem(const user_program *program, const kernel_case *c, text *out) {
    text names = {0};
    for (size_t i = 0; i < program->macros.count; i++) {
        if (program->macros.items[i].states_problem) {
            text_join(&names, ",", program->macros.items[i].name);
        }
    }
    if (names.length == 0 && program->global_states_problem && program->kernels.count == 1 &&
        !program->reference && !program->round_up) {
        return;
    }
    if (program->global_states_problem) {
        const bool launches_other = program->round_up || program->reference_globals.named > 0;
        text_join(&names, ",", launches_other ? "work_items" : "global");
        if (launches_other) {
            add_extent_param(out, "work_items", &c->work_items);
        }
    }
    params_add(out, "problem", names.length > 0 ? names.bytes : "-");
    text_free(&names);
}

void case_add_params(const user_program *program, const kernel_case *c, text *out) {
    if (c->faulty_option) {
        params_add(out, "global", program->globals.spellings.items[c->global_index]);
        params_add(out, "local", program->locals.spellings.items[c->local_index]);
    } else {
        add_extent_param(out, "global", &c->global);
        add_extent_param(out, "local", &c->local);
    }
    for (size_t i = 0; i < program->macros.count; i++) {
        params_add(out, program->macros.items[i].name, c->values[i]);
    }
    add_problem(program, c, out);
    text_add(out, c->is_reference ? " reference=1" : "");
    add_source_hash(out, hash_of_work(program, c));
}

void case_describe(const user_program *program, const kernel_case *c, text *out) {
    add_extent_param(out, "global", &c->asked);
    add_extent_param(out, "local", &c->local);
    for (size_t i = 0; i < program->macros.count; i++) {
        if (!program->macros.items[i].states_problem) {
            params_add(out, program->macros.items[i].name, c->values[i]);
        }
    }
    params_add(out, "kernel", c->kernel);
}

// Alone, a point's own values would be the first ones, which the reference is built with.
static void add_reference(const user_program *program, const kernel_case *c, text *out) {
    add_option(out, "--reference ", program->typed_reference);
    const kernel_case standard = case_standard(program, c);
    if (!c->is_reference && !standard.faulty_option) {
        text described = {0};
        case_describe(program, &standard, &described);
        add_option(out, "--against ", described.bytes);
        text_free(&described);
    }
}

void case_add_arguments(const user_program *program, const kernel_case *c, text *out) {
    const char *const path = program->source.path;
    add_option(out, path[0] == '-' ? "./" : "", path);
    // With several kernels, the harness has named this one as the --variant.
    for (size_t i = 0; i < program->kernels.count; i++) {
        text_printf(out, "%s%s", i == 0 ? " --kernel " : ",", program->kernels.items[i]);
    }
    add_option(out, "--global ", program->globals.spellings.items[c->global_index]);
    add_option(out, "--local ", program->locals.spellings.items[c->local_index]);
    text_add(out, program->round_up ? " --round-up" : "");
    for (size_t i = 0; i < program->macros.count; i++) {
        const macro *const m = &program->macros.items[i];
        text_printf(out, " %s %s=", m->given_as_problem ? "--problem" : "-D", m->name);
        text_add_shell_word(out, c->values[i]);
    }
    for (size_t i = 0; i < program->argument_count; i++) {
        add_option(out, "--arg ", program->forms[i].typed);
    }
    add_option(out, "--build-options ", program->build_options);
    add_conditions(program, out);
    if (program->reference) {
        add_reference(program, c, out);
    }
}

void case_add_choices(const user_program *program, const kernel_case *c, text *out) {
    add_option(out, "--kernel ", program->kernels.count > 1 ? c->kernel : NULL);
    for (size_t i = 0; i < program->macros.count; i++) {
        if (!program->macros.items[i].given_as_problem) {
            text_printf(out, " -D %s=", program->macros.items[i].name);
            text_add_shell_word(out, c->values[i]);
        }
    }
    text_add(out, " --global ");
    extent_add(out, &c->global);
    text_add(out, " --local ");
    extent_add(out, &c->local);
}

void case_add_build_options(const user_program *program, const kernel_case *c, bool with_folder,
                            text *out) {
    text_add(out, "-cl-kernel-arg-info");
    if (with_folder && c->source->folder.length > 0) {
        text_printf(out, " -I %s", text_string(&c->source->folder));
        // A driver's cache may know a program by its source and options, and miss an edited header.
        text_printf(out, " -D CLSWEEP_SOURCE=0x%" PRIx64, c->source->hash);
    }
    for (size_t i = 0; i < program->macros.count; i++) {
        text_printf(out, " -D %s=%s", program->macros.items[i].name, c->values[i]);
    }
    if (program->build_options) {
        text_printf(out, " %s", program->build_options);
    }
}

static const char *ending_from(const char *string, const char *start) {
    const char *const found = strstr(string, start);
    return found ? found : "";
}

bool update_old_params(const user_program *program, const result *old_row, text *params) {
    text old_source = {0};
    text conditions = {0};
    add_source_hash(&old_source, hash_of_code(program));
    add_conditions(program, &conditions);
    const char *const source = strstr(old_row->params, old_source.bytes);
    const char *const from_tolerance = ending_from(old_row->command, " --tolerance ");
    const char *const old_conditions =
        *from_tolerance ? from_tolerance : ending_from(old_row->command, " --bytes-moved ");
    const bool applies = source && strcmp(old_conditions, text_string(&conditions)) == 0;
    if (applies) {
        const kernel_case first = case_of(program, &(point){0});
        text_add_bytes(params, old_row->params, (size_t)(source - old_row->params));
        add_source_hash(params, hash_of_work(program, &first));
    }
    text_free(&old_source);
    text_free(&conditions);
    return applies;
}
