#include "program/emission.h"

#include <errno.h>
#include <string.h>

#include "measure/rehearsal.h"
#include "record/home.h"

typedef struct {
    plan first;
    int64_t count;
    text first_skip;
} candidates;

static const variant *variant_of(const plan *planned) {
    return &planned->benchmark->variants[planned->p.variant];
}

// A reference counts only when it is alone, since it is part of the other points' programs.
static bool consider(const sweep *from, const plan *planned, void *context) {
    candidates *const chosen = context;
    const variant *const v = variant_of(planned);
    if (planned->skip.length > 0 || v->on_host) {
        if (chosen->first_skip.length == 0) {
            text_printf(&chosen->first_skip,
                        planned->skip.length > 0 ? "%s" : "%s makes no OpenCL calls",
                        planned->skip.length > 0 ? planned->skip.bytes : v->name);
        }
    } else if (chosen->count == 0 ||
               (variant_of(&chosen->first)->is_reference && !v->is_reference)) {
        plan_free(&chosen->first);
        chosen->first = plan_make(from, planned->index);
        chosen->count = 1;
    } else {
        chosen->count++;
    }
    return chosen->count < 2;
}

static exit_status print_program(const settings *s, const plan *planned) {
    // Only these tell whether the files that a command names are those that the row was made with.
    result here = result_empty();
    here.params = text_string(&planned->params);
    home_hider hider = {0};
    result_hide_home(&here, &hider);
    const bool is_other = s->row_file && !strstr(text_string(&s->row.params), here.params);
    if (is_other) {
        complain("the row is for '%s', and the files and options here give '%s'",
                 text_string(&s->row.params), here.params);
    }
    home_hider_free(&hider);
    if (is_other) {
        return EXIT_BAD_INPUT;
    }
    const program_facts facts = {.failure = s->row.failure.bytes, .rule = s->rule};
    text program = {0};
    text problem = {0};
    if (rehearse(planned, facts, s->data_folder ? s->data_folder : ".", &program, &problem) &&
        (fputs(program.bytes, s->results) < 0 || fflush(s->results) != 0)) {
        text_printf(&problem, "cannot write standard output: %s", strerror(errno));
    }
    const exit_status status = problem.length > 0 ? EXIT_UNAVAILABLE : EXIT_OK;
    if (problem.length > 0) {
        complain("%s", problem.bytes);
    }
    text_free(&program);
    text_free(&problem);
    return status;
}

exit_status emit_program(const settings *s, const job_list *jobs) {
    candidates chosen = {0};
    jobs_visit_plans(jobs, s, consider, &chosen);
    exit_status status = EXIT_NOTHING_TO_SHOW;
    if (os_caught_signal()) {
        status = EXIT_UNAVAILABLE;
    } else if (chosen.count == 0) {
        complain("no point can run: %s", text_string(&chosen.first_skip));
    } else if (chosen.count == 1) {
        status = print_program(s, &chosen.first);
    } else {
        text command = {0};
        plan_add_command(&chosen.first, &command);
        complain("--emit-c prints one point, and this sweep has more. Give one device with -d, and "
                 "a row's command, such as\n    %s",
                 command.bytes);
        text_free(&command);
        status = EXIT_BAD_INPUT;
    }
    plan_free(&chosen.first);
    text_free(&chosen.first_skip);
    return status;
}
