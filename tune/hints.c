#include "tune/hints.h"

#include <inttypes.h>

enum { MOST_SHAPES_SHOWN = 8 };

static bool has_dimensions(const shape_list *list, int dimensions) {
    bool found = false;
    for (size_t i = 0; i < list->spellings.count; i++) {
        found |= list->items[i].fixed.dimensions == dimensions;
    }
    return found;
}

// Warns if the list has a shape whose dimensions none of `others` has.
static void warn_of_strays(const shape_list *list, const shape_list *others) {
    text read = {0};
    const char *stray = NULL;
    for (size_t i = 0; i < list->named; i++) {
        const int dimensions = list->items[i].fixed.dimensions;
        if (!stray && dimensions > 0 && !has_dimensions(others, dimensions)) {
            stray = list->spellings.items[i];
        }
        if (i <= MOST_SHAPES_SHOWN) {
            text_join(&read, " | ", i < MOST_SHAPES_SHOWN ? list->spellings.items[i] : "...");
        }
    }
    if (stray) {
        complain("warning: --%s was read as %zu shape%s: %s. No --%s has the dimensions of %s. A "
                 "comma separates whole shapes, as in 32x1,64x2, and 32..64x1..2 gives every pair.",
                 list->option, list->named, list->named == 1 ? "" : "s", read.bytes, others->option,
                 stray);
    }
    text_free(&read);
}

void warn_of_mixed_shapes(const user_program *program) {
    warn_of_strays(&program->locals, &program->globals);
    if (program->globals.named > 1 && !has_dimensions(&program->locals, 0)) {
        warn_of_strays(&program->globals, &program->locals);
    }
}

static void hint_at_unused_macros(const user_program *program, text *out) {
    for (size_t i = 0; i < program->macros.count; i++) {
        const macro *const m = &program->macros.items[i];
        if (!source_mentions(&program->source, m->name) && !user_program_uses(program, i)) {
            text_printf(out, "The source does not mention %s. Is %s %s misspelt?\n", m->name,
                        m->given_as_problem ? "--problem" : "-D", m->name);
        }
    }
}

// Only an argument with no expression can be sized with no point at hand. The caller frees it.
static bool parse_plain_buffer(const argument_form *form, argument *out) {
    text ignored = {0};
    const bool parsed = argument_parse(out, form->typed, &ignored);
    text_free(&ignored);
    return parsed && argument_is_memory(out) && !argument_is_image(out) && out->role != ROLE_SUM;
}

// Going past a buffer crashes or reads garbage, and looks like the driver's fault.
static void hint_at_short_buffers(const user_program *program, const result *failed, text *out) {
    for (size_t i = 0; i < program->argument_count; i++) {
        argument a;
        if (parse_plain_buffer(&program->forms[i], &a) &&
            argument_bytes(&a, failed->global_size) / a.type.scalar->bytes < failed->global_size) {
            text_printf(out, "Is --arg %s large enough for %" PRId64 " work-items?\n", a.typed,
                        failed->global_size);
        }
        argument_free(&a);
    }
}

static void hint_at_fixed_bytes(const user_program *program, text *out) {
    const shape_list *const globals = &program->globals;
    bool totals_differ = false;
    for (size_t i = 1; i < globals->named && program->global_states_problem; i++) {
        totals_differ |=
            extent_total(&globals->items[i].fixed) != extent_total(&globals->items->fixed);
    }
    bool bytes_follow = false;
    for (size_t i = 0; i < program->argument_count && !program->bytes_moved.typed; i++) {
        argument a;
        bytes_follow |= parse_plain_buffer(&program->forms[i], &a) && a.bytes == 0;
        argument_free(&a);
    }
    if (totals_differ && !bytes_follow) {
        text_add(out, "Each global size counts the same bytes. If a smaller one does less work, "
                      "give COUNT as `global`.\n");
    }
}

void add_hints(const user_program *program, const findings *found, text *out) {
    hint_at_unused_macros(program, out);
    hint_at_fixed_bytes(program, out);
    size_t cursor = 0;
    for (const result *f = NULL; (f = findings_next(found, &(query){.failed = true}, &cursor));) {
        if (f->status == STATUS_WRONG || f->status == STATUS_CRASH) {
            hint_at_short_buffers(program, f, out);
            break;
        }
    }
}
