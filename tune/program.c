#include "tune/program.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "os/os.h"

_Static_assert(MOST_MACROS + 2 <= MOST_OWN_AXES, "each macro is an axis");

static bool read_sources(user_program *program, const char *path, const char *reference_path,
                         text *keepsake, text *problem) {
    if (program->in_worker) {
        memcpy(&program->answers_file, keepsake->bytes, sizeof program->answers_file);
        const char *const rest =
            source_recall(&program->source, path, keepsake->bytes + sizeof program->answers_file);
        if (reference_path) {
            source_recall(&program->reference_source, reference_path, rest);
        }
        return true;
    }
    if (!source_read(&program->source, path, problem) ||
        (reference_path && !source_read(&program->reference_source, reference_path, problem))) {
        return false;
    }
    program->answers_file = os_scratch_file();
    if (program->answers_file < 0) {
        die(EXIT_UNAVAILABLE, "cannot make a temporary file: %s", strerror(errno));
    }
    os_share_with_children(program->answers_file);
    text_add_bytes(keepsake, &program->answers_file, sizeof program->answers_file);
    source_keep(&program->source, keepsake);
    source_keep(&program->reference_source, keepsake);
    return true;
}

static bool load_sources(user_program *program, const char *path, text *keepsake, text *problem) {
    const char *const typed = program->typed_reference;
    const char *const colon = typed ? strrchr(typed, ':') : NULL;
    text reference_path = {0};
    text_printf(&reference_path, "%.*s", colon ? (int)(colon - typed) : 0, colon ? typed : "");
    const bool read =
        read_sources(program, path, colon ? reference_path.bytes : NULL, keepsake, problem);
    text_free(&reference_path);
    program->reference = colon ? colon + 1 : typed;
    if (!colon) {
        program->reference_source = program->source;
    }
    return read;
}

static bool is_function_name(const char *option_name, const char *name, text *problem) {
    const bool valid = *name && !name[word_length(name)];
    if (!valid) {
        text_printf(problem, "--%s takes the name of a function, not '%s'", option_name, name);
    }
    return valid;
}

// With no --kernel, the file must have just one besides the reference.
static bool find_kernel(user_program *program, text *problem) {
    string_list found = {0};
    text names = {0};
    source_find_kernels(&program->source, &found);
    for (size_t i = 0; i < found.count; i++) {
        text_join(&names, ", ", found.items[i]);
        if (found.count == 1 || !program->reference ||
            strcmp(found.items[i], program->reference) != 0) {
            string_list_add(&program->kernels, found.items[i]);
        }
    }
    if (program->kernels.count != 1) {
        text_printf(problem, "say which kernel with --kernel NAME. %s has %s", program->source.path,
                    found.count > 0 ? names.bytes : "none that is plain to see");
    }
    text_free(&names);
    string_list_free(&found);
    return program->kernels.count == 1;
}

static bool settle_kernels(user_program *program, text *problem) {
    const string_list *const kernels = &program->kernels;
    if (kernels->count > MOST_KERNELS) {
        text_printf(problem, "the limit is %d kernels", MOST_KERNELS);
        return false;
    }
    bool valid =
        (!program->reference || is_function_name("reference", program->reference, problem)) &&
        (kernels->count > 0 || find_kernel(program, problem));
    for (size_t i = 0; valid && i < kernels->count; i++) {
        valid = is_function_name("kernel", kernels->items[i], problem);
        for (size_t earlier = 0; valid && earlier < i; earlier++) {
            if (strcmp(kernels->items[earlier], kernels->items[i]) == 0) {
                text_printf(problem, "--kernel names %s twice", kernels->items[i]);
                valid = false;
            }
        }
    }
    return valid;
}

static bool load_arguments(user_program *program, text *problem) {
    const string_list *const typed = &program->typed_arguments;
    if (typed->count > MOST_ARGUMENTS) {
        text_printf(problem, "the limit is %d --arg options", MOST_ARGUMENTS);
        return false;
    }
    program->argument_count = typed->count;
    bool valid = true;
    for (size_t i = 0; valid && i < typed->count; i++) {
        valid = form_compile(&program->forms[i], typed->items[i], &program->macros, problem);
    }
    for (size_t i = 0; valid && i < typed->count; i++) {
        valid = form_check(&program->forms[i], &program->macros, problem);
    }
    return valid;
}

static bool compile(typed_formula *f, const char *option_name, const macro_set *macros,
                    text *problem) {
    if (!f->typed) {
        return true;
    }
    text_printf(problem, "--%s: ", option_name);
    if (!expression_compile(&f->formula, f->typed, &macros->names, problem) ||
        !macros_are_numbers(macros, &f->formula, problem)) {
        return false;
    }
    text_clear(problem);
    f->follows_tuning = macros_follows_tuning(macros, &f->formula);
    return true;
}

static bool load_formulas(user_program *program, text *problem) {
    if (program->flops.typed && program->ops.typed) {
        text_add(problem, "a row has one figure, so give --flops or --ops");
        return false;
    }
    const macro_set *const macros = &program->macros;
    const string_list *const typed = &program->typed_requirements;
    bool valid = compile(&program->flops, "flops", macros, problem) &&
                 compile(&program->ops, "ops", macros, problem) &&
                 compile(&program->bytes_moved, "bytes-moved", macros, problem);
    program->requirements = allocate(typed->count, sizeof *program->requirements);
    for (size_t i = 0; valid && i < typed->count; i++) {
        program->requirements[i].typed = typed->items[i];
        valid = compile(&program->requirements[i], "require", macros, problem);
    }
    return valid;
}

static bool load_single_shape(shape_list *list, const macro_set *macros, text *problem) {
    if (list->all || list->spellings.count > 1) {
        text_printf(problem, "--%s takes one shape", list->option);
        return false;
    }
    return shapes_compile(list, macros, NULL, problem);
}

static bool load_shapes(user_program *program, bool quick, text *problem) {
    const macro_set *const macros = &program->macros;
    if (program->globals.spellings.count == 0) {
        text_add(problem, "--global is needed: the work-items to launch, such as 1M or 4096x4096");
        return false;
    }
    if (!program->reference &&
        program->reference_globals.spellings.count + program->reference_locals.spellings.count >
            0) {
        text_add(problem, "--reference-global and --reference-local need a --reference");
        return false;
    }
    if (!shapes_compile(&program->globals, macros, NULL, problem) ||
        !load_single_shape(&program->offsets, macros, problem) ||
        !load_single_shape(&program->reference_globals, macros, problem) ||
        !load_single_shape(&program->reference_locals, macros, problem)) {
        return false;
    }
    if (program->locals.spellings.count == 0 && !program->locals.all) {
        bool needs_sizes = false;
        for (size_t i = 0; i < LOCAL_NAMES; i++) {
            needs_sizes |= user_program_uses(program, macros->count + i);
        }
        shapes_add(&program->locals, needs_sizes ? "all" : quick ? "auto" : "auto,all", problem);
        text_clear(problem);
    }
    return shapes_compile(&program->locals, macros, &program->globals, problem);
}

static const char **place_in_named_point(user_program *program, const char *name) {
    named_point *const out = &program->against;
    for (size_t i = 0; i < program->macros.count; i++) {
        if (strcmp(program->macros.items[i].name, name) == 0) {
            return program->macros.items[i].states_problem ? NULL : &out->values[i];
        }
    }
    const int which = choice_index("kernel global local", name);
    return which < 0 ? NULL : (const char **[]){&out->kernel, &out->global, &out->local}[which];
}

static bool load_against(user_program *program, text *problem) {
    named_point *const out = &program->against;
    string_list pairs = {0};
    string_list_split(&pairs, out->typed ? out->typed : "", " ");
    bool valid = true;
    for (size_t i = 0; valid && i < pairs.count; i++) {
        char *const name = pairs.items[i];
        name[strcspn(name, "=")] = '\0';
        const char **const place = place_in_named_point(program, name);
        text value = {0};
        valid = place && !*place && params_find(out->typed, name, &value) && value.length > 0;
        if (valid) {
            *place = value.bytes;
        }
    }
    string_list_free(&pairs);
    if (!valid || (out->global && !extent_is_spelled(out->global, false)) ||
        (out->local && !extent_is_spelled(out->local, true))) {
        text_printf(problem,
                    "--against takes NAME=VALUE pairs between spaces, where a NAME is kernel, "
                    "global, local or that of a -D, not '%s'",
                    out->typed);
        return false;
    }
    return true;
}

// Macros change slowest, so that one build serves every shape.
static void lay_out_axes(user_program *program) {
    program->global_states_problem = !shapes_have_expressions(&program->globals);
    axis *next = program->axes;
    for (size_t i = 0; i < program->macros.count; i++) {
        const macro *const m = &program->macros.items[i];
        program->global_states_problem &= !m->given_as_problem;
        *next++ = (axis){m->name, .values = &m->values, .states_problem = m->states_problem};
    }
    *next++ = (axis){"global", .values = &program->globals.spellings,
                     .states_problem = program->global_states_problem};
    *next = (axis){"local", .values = &program->locals.spellings};
}

bool user_program_load(user_program *program, const char *path, sweep_request *request,
                       text *problem) {
    program->in_worker = request->in_worker;
    macros_complete(&program->macros);
    if (!load_sources(program, path, &request->keepsake, problem) ||
        !settle_kernels(program, problem) || !load_arguments(program, problem) ||
        !load_formulas(program, problem) || !load_shapes(program, request->quick, problem) ||
        !load_against(program, problem)) {
        return false;
    }
    lay_out_axes(program);
    return true;
}

bool user_program_uses(const user_program *program, size_t name) {
    bool used = expression_uses(&program->flops.formula, name) ||
                expression_uses(&program->ops.formula, name) ||
                expression_uses(&program->bytes_moved.formula, name) ||
                shapes_use(&program->globals, name) || shapes_use(&program->locals, name) ||
                shapes_use(&program->offsets, name);
    for (size_t i = 0; i < program->typed_requirements.count; i++) {
        used |= expression_uses(&program->requirements[i].formula, name);
    }
    for (size_t i = 0; i < program->argument_count; i++) {
        used |= form_uses(&program->forms[i], name);
    }
    return used;
}
