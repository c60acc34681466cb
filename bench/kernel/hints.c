#include "kernel/hints.h"

#include <inttypes.h>
#include <string.h>

static void hint_at_unused_macros(const user_program *program, text *out) {
    for (size_t i = 0; i < program->axes.macro_names.count; i++) {
        const char *const name = program->axes.macro_names.items[i];
        if (!strstr(text_string(&program->source), name) &&
            !strstr(text_string(&program->headers), name)) {
            text_printf(out, "The source does not mention %s. Is -D %s misspelt?\n", name, name);
        }
    }
}

// Going past a buffer crashes or reads garbage, and looks like the driver's fault.
static void hint_at_short_buffers(const user_program *program, const result *failed, text *out) {
    for (size_t i = 0; i < program->argument_count; i++) {
        const argument *const a = &program->arguments[i];
        const int64_t elements = argument_bytes(a, failed->global_size) / a->type->bytes;
        if (argument_is_buffer(a) && elements < failed->global_size) {
            text_printf(out, "Is --arg %s large enough for %" PRId64 " work-items?\n", a->typed,
                        failed->global_size);
        }
    }
}

static void hint_at_fixed_bytes(const user_program *program, text *out) {
    const string_list *const globals = &program->axes.globals;
    const extent first = extent_of(globals->items[0]);
    bool totals_differ = false;
    for (size_t i = 1; i < globals->count; i++) {
        const extent other = extent_of(globals->items[i]);
        totals_differ |= extent_total(&other) != extent_total(&first);
    }
    bool bytes_follow = false;
    for (size_t i = 0; i < program->argument_count && program->bytes_moved == 0; i++) {
        bytes_follow |= argument_is_buffer(&program->arguments[i]) && !program->arguments[i].bytes;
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
