#include "trace/trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void trace_free(trace *self) {
    for (trace_part part = 0; part < PART_COUNT; part++) {
        for (size_t i = 0; i < self->parts[part].count; i++) {
            text_free(&self->parts[part].items[i].code);
        }
        free(self->parts[part].items);
    }
    for (size_t i = 0; i < self->variable_count; i++) {
        text_free(&self->variables[i]->creation);
        text_free(&self->variables[i]->release);
        free(self->variables[i]);
    }
    free(self->variables);
    text_free(&self->sources);
    spelling_free(&self->spelled);
}

void trace_add_to(trace *self, trace_part part, const char *code) {
    statement **const items = &self->parts[part].items;
    size_t *const count = &self->parts[part].count;
    if (*count > 0 && strcmp((*items)[*count - 1].code.bytes, code) == 0) {
        (*items)[*count - 1].times++;
        return;
    }
    *items = room_for_one_more(*items, *count, sizeof **items);
    (*items)[*count] = (statement){.times = 1};
    text_add(&(*items)[(*count)++].code, code);
}

void trace_add(trace *self, const char *format, ...) {
    text code = {0};
    va_list args;
    va_start(args, format);
    text_vprintf(&code, format, args);
    va_end(args);
    trace_add_to(self, self->now, code.bytes);
    text_free(&code);
}

variable *trace_declare(trace *self, const char *name, variable_contents holds) {
    variable *const v = allocate(1, sizeof *v);
    *v = (variable){.name = name, .holds = holds, .declared_in = self->now};
    snprintf(v->token, sizeof v->token, "%c%u%c", TOKEN_MARK, (unsigned)self->variable_count,
             TOKEN_MARK);
    self->variables = room_for_one_more(self->variables, self->variable_count, sizeof v);
    return self->variables[self->variable_count++] = v;
}

const char *trace_use(trace *self, variable *v) {
    if (v->creation.length > 0) {
        v->declared_in = PART_SETUP;
        trace_add_to(self, PART_SETUP, v->creation.bytes);
        text_clear(&v->creation);
    }
    return v->token;
}

void trace_name(variable *v, const char *name) {
    if (v && name && !v->is_named_for_good) {
        v->name = name;
        v->is_named_for_good = true;
    }
}

void trace_refuse(trace *self, const char *what) {
    if (self && self->spelled.problem.length == 0) {
        text_printf(&self->spelled.problem, "this point uses %s, which cannot be written as C",
                    what);
    }
}
