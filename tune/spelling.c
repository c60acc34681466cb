#include "tune/spelling.h"

#include <inttypes.h>
#include <string.h>

static void add_option(text *out, const char *name, const char *value) {
    text_printf(out, " %s", name);
    text_add_shell_word(out, value);
}

// How the shapes of a point are spelled.
typedef enum { AS_LAUNCHED, AS_ASKED, WHERE_THEY_VARY } shape_spelling;

static void add_shapes(const instance *of, shape_spelling how, text *out) {
    instance self = *of;
    const routine *const tuned = &self.of->tuned;
    text label = {0};
    text spelled = {0};
    // A reference's own launches never vary, so --against need only name what its buffers follow.
    const size_t count = !self.is_reference ? tuned->count : 1;
    for (size_t i = 0; i < 2 * count; i++) {
        const shape_list *const list = routine_shapes(tuned, i);
        const geometry g = i < 2 && how == AS_ASKED ? self.lead : instance_geometry(&self, i / 2);
        text_clear(&label);
        text_clear(&spelled);
        add_shape_label(&label, list->is_local, i / 2);
        if (self.faulty_option) {
            text_add(&spelled, instance_shape(&self, list));
        } else {
            extent_add(&spelled, list->is_local       ? &g.local
                                 : how == AS_LAUNCHED ? &g.global
                                                      : &g.asked);
        }
        if (how != WHERE_THEY_VARY || list->spellings.count > 1) {
            params_add(out, label.bytes, spelled.bytes);
        }
    }
    text_free(&label);
    text_free(&spelled);
}

static void add_macro(const instance *self, size_t index, text *out) {
    text value = {0};
    instance_add_value(self, index, &value);
    params_add(out, self->of->macros.items[index].label, value.bytes);
    text_free(&value);
}

// A sweep of one kernel whose problems are just its global sizes says nothing.
static void add_problem(const instance *self, text *out) {
    const kernel_case *const c = self->of;
    text names = {0};
    text lets = {0};
    for (const macro *m = c->macros.items; WITHIN(m, c->macros.items, c->macros.count); m++) {
        if (m->states_problem) {
            text_join(&names, ",", m->label);
        }
        if (m->kind == MACRO_LET) {
            text_join(&lets, ",", m->label);
        }
    }
    const case_launch *const first = c->tuned.launches;
    const bool launches_other =
        first->round_up || (c->reference.count > 0 && c->reference.launches->globals.named > 0);
    if (names.length > 0 || !c->global_states_problem || first->kernels.count > 1 ||
        c->reference.count > 0 || first->round_up) {
        if (c->global_states_problem) {
            text_join(&names, ",", launches_other ? "work_items" : "global");
        }
        if (c->global_states_problem && launches_other) {
            text_add(out, " work_items=");
            extent_add(out, &self->work_items);
        }
        params_add(out, "problem", names.length > 0 ? names.bytes : "-");
    }
    if (lets.length > 0) {
        params_add(out, "let", lets.bytes);
    }
    text_free(&names);
    text_free(&lets);
}

void instance_add_params(const instance *self, uint64_t work_hash, text *out) {
    add_shapes(self, AS_LAUNCHED, out);
    for (size_t i = 0; i < self->of->macros.count; i++) {
        add_macro(self, i, out);
    }
    add_problem(self, out);
    text_add(out, self->is_reference ? " reference=1" : "");
    text_printf(out, " source=%012" PRIx64, work_hash >> 16);
}

static bool is_tuned(const macro *m) {
    return !m->states_problem && !macro_follows(m);
}

void instance_describe(const instance *self, text *out) {
    add_shapes(self, AS_ASKED, out);
    for (size_t i = 0; i < self->of->macros.count; i++) {
        if (is_tuned(&self->of->macros.items[i])) {
            add_macro(self, i, out);
        }
    }
    params_add(out, "kernel", self->kernel);
}

void instance_add_name(const instance *self, text *out) {
    const kernel_case *const c = self->of;
    text name = {0};
    text_add(&name, c->tuned.launches->kernels.count > 1 ? self->kernel : "");
    add_shapes(self, WHERE_THEY_VARY, &name);
    for (size_t i = 0; i < c->macros.count; i++) {
        if (c->macros.items[i].values.count > 1) {
            add_macro(self, i, &name);
        }
    }
    text_add(out, name.length > 0 ? name.bytes : self->kernel);
    text_free(&name);
}

void outcome_add_against(outcome *failed, const char *point_words) {
    text words = {0};
    add_option(&words, "--against ", point_words);
    if (words.length < sizeof failed->rerun) {
        memcpy(failed->rerun, words.bytes, words.length + 1);
    }
    text_free(&words);
}

// `size` may be NULL for the list's own spelling.
static void add_shape_option(const instance *self, size_t launch, const shape_list *list,
                             const extent *size, text *out) {
    text value = {0};
    if (self->of->tuned.count > 1) {
        text_printf(&value, "%zu:", launch + 1);
    }
    if (size) {
        extent_add(&value, size);
    } else {
        text_add(&value, instance_shape(self, list));
    }
    add_option(out, list->is_local ? "--local " : "--global ", value.bytes);
    text_free(&value);
}

static void add_macro_option(const instance *self, size_t index, text *out) {
    const macro *const m = &self->of->macros.items[index];
    text definition = {0};
    text_printf(&definition, "%s=%s", m->name, m->values.items[self->at[index]]);
    text_printf(out, " %s", MACRO_OPTIONS[m->kind]);
    add_option(out, "", definition.bytes);
    text_free(&definition);
}

// Whether an option has a say in this field, for the macro of that name or else for that launch.
static bool is_from_option(const kernel_case *c, case_field field, size_t launch,
                           const char *name) {
    const setting_slot slot = {.field = field, .launch = launch};
    bool found = !c->said.path;
    for (const setting *said = NULL; !found && (said = description_next(&c->said, slot, said));) {
        found = said->is_option && (!name || (strcspn(said->value, "=") == strlen(name) &&
                                              strncmp(said->value, name, strlen(name)) == 0));
    }
    return found;
}

// What a case file has just once needs no repeating.
static void add_axes(const instance *self, text *out) {
    const kernel_case *const c = self->of;
    const string_list *const kernels = &c->tuned.launches->kernels;
    // With several kernels, the harness has named this one as the --variant.
    text names = {0};
    for (size_t i = 0; i < kernels->count && is_from_option(c, FIELD_KERNEL, 0, NULL); i++) {
        text_join(&names, ",", kernels->items[i]);
    }
    if (names.length > 0) {
        add_option(out, "--kernel ", names.bytes);
    }
    text_free(&names);
    for (size_t i = 0; i < 2 * c->tuned.count; i++) {
        const shape_list *const list = routine_shapes(&c->tuned, i);
        if (list->spellings.count > 1 ||
            is_from_option(c, i % 2 ? FIELD_LOCAL : FIELD_GLOBAL, i / 2, NULL)) {
            add_shape_option(self, i / 2, list, NULL, out);
        }
    }
    for (size_t i = 0; i < c->macros.count; i++) {
        if (c->macros.items[i].values.count > 1 ||
            is_from_option(c, FIELD_MACRO, 0, c->macros.items[i].name)) {
            add_macro_option(self, i, out);
        }
    }
}

static void add_path(text *out, const char *path) {
    add_option(out, path[0] == '-' ? "./" : "", path);
}

static void add_setting(const kernel_case *c, const setting *said, text *out) {
    const case_field field = said->key->field;
    // One point meets its requirements, but not those of a file that an option replaced.
    if (!said->is_option || !said->key->help || (field <= FIELD_LOCAL && !said->of_reference) ||
        field == FIELD_AGAINST || field == FIELD_SAVE_OUTPUTS ||
        (field == FIELD_REQUIRE && !c->said.path)) {
        return;
    }
    text_printf(out, " --%s", said->key->name);
    if (said->key->form != TAKES_FLAG) {
        add_option(out, "", said->value);
    }
}

void instance_add_arguments(const instance *self, text *out) {
    const kernel_case *const c = self->of;
    for (size_t i = 0; i < (c->said.path ? 1 : c->tuned.source.source_count); i++) {
        add_path(out, c->said.path ? c->said.path : c->tuned.source.files[i]->path);
    }
    add_axes(self, out);
    for (size_t i = 0; i < c->said.count; i++) {
        add_setting(c, &c->said.items[i], out);
    }
    // Alone, a point's own values would be the first ones, which the reference is built with.
    const instance standard =
        c->reference.count > 0 && !self->is_reference ? instance_standard(self) : *self;
    if (standard.is_named && !standard.faulty_option) {
        text described = {0};
        instance_describe(&standard, &described);
        add_option(out, "--against ", described.bytes);
        text_free(&described);
    }
}

void instance_add_choices(const instance *of, text *out) {
    instance self = *of;
    const kernel_case *const c = self.of;
    bool repeats_option = false;
    if (c->tuned.launches->kernels.count > 1) {
        add_option(out, "--kernel ", self.kernel);
        repeats_option |= is_from_option(c, FIELD_KERNEL, 0, NULL);
    }
    for (size_t i = 0; i < c->macros.count; i++) {
        const macro *const m = &c->macros.items[i];
        if (m->values.count > 1 || (m->kind == MACRO_DEFINE && !macro_follows(m))) {
            add_macro_option(&self, i, out);
            repeats_option |= is_from_option(c, FIELD_MACRO, 0, m->name);
        }
    }
    for (size_t i = 0; i < 2 * c->tuned.count; i++) {
        const shape_list *const list = routine_shapes(&c->tuned, i);
        const geometry g = instance_geometry(&self, i / 2);
        if (list->spellings.count > 1 || c->tuned.count == 1) {
            add_shape_option(&self, i / 2, list, list->is_local ? &g.local : &g.global, out);
            repeats_option |= is_from_option(c, i % 2 ? FIELD_LOCAL : FIELD_GLOBAL, i / 2, NULL);
        }
    }
    text_add(out, repeats_option ? " --only" : "");
}

// The preprocessor alone knows whether the source's own #define was reached.
static void add_redefinition_check(const instance *self, size_t index, text *source) {
    const kernel_case *const c = self->of;
    const char *const name = c->macros.items[index].name;
    const char *const line = c->redefinitions[index];
    if (!line || instance_routine(self)->source.files[0] != c->tuned.source.files[0]) {
        return;
    }
    text value = {0};
    instance_add_value(self, index, &value);
    if (self->numbers[index] != ABSENT) {
        text_printf(source, "#if defined(%s) && (%s) != (%s)\n%s", name, name, value.bytes, line);
        text_printf(source,
                    "#error the source defines %s itself, so its -D has no effect. "
                    "Put that between #ifndef %s and #endif\n#endif\n",
                    name, name);
    } else { // only a second definition can be held against the first
        text_add(source, "#pragma clang diagnostic error \"-Wmacro-redefined\"\n");
        text_printf(source, "%s#define %s %s\n", line, name, value.bytes);
    }
    text_free(&value);
}

void instance_add_program(const instance *self, bool standalone, text *source, text *options) {
    const program_source *const program = &instance_routine(self)->source;
    text_add(options, "-cl-kernel-arg-info");
    if (standalone) {
        source_add_standalone(program, self->of->files, source);
    } else {
        source_add_code(program, source);
    }
    if (!standalone && program->folder_options.length > 0) {
        // A driver's cache may know a program by its source and options, and miss an edited header.
        text_printf(options, "%s -D CLSWEEP_SOURCE=0x%" PRIx64, program->folder_options.bytes,
                    program->hash);
    }
    for (size_t i = 0; i < self->of->macros.count; i++) {
        if (self->of->macros.items[i].kind != MACRO_LET) {
            text_printf(options, " -D %s=", self->of->macros.items[i].name);
            instance_add_value(self, i, options);
            add_redefinition_check(self, i, source);
        }
    }
    text_printf(options, "%s%s", program->options.length > 0 ? " " : "",
                text_string(&program->options));
}
