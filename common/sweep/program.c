#include "sweep/program.h"

bool plan_has_program(const plan *planned) {
    const benchmark *const b = planned->benchmark;
    return (b->source || b->program) && planned->skip.length == 0 &&
           !b->variants[planned->p.variant].on_host;
}

void plan_add_program(const plan *planned, text *source, text *options) {
    const benchmark *const b = planned->benchmark;
    if (b->program) {
        b->program(planned, source, options);
    } else {
        b->source(planned, source);
        text_add(options, planned->build_options);
    }
}
