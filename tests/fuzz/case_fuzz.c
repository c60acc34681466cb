// libFuzzer target. Any text must either be refused with a reason, or be a case whose first point
// can be worked out, and that is the same case once it has been written and read again.
#include <stdlib.h>
#include <string.h>

#include "case/instance.h"
#include "case/json.h"
#include "case/making.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void work_out(instance which) {
    text ignored = {0};
    const routine *const r = instance_routine(&which);
    for (size_t launch = 0; launch < r->count; launch++) {
        instance_geometry(&which, launch);
        for (size_t i = 0; i < r->launches[launch].argument_count; i++) {
            const launch_argument *const given = &r->launches[launch].arguments[i];
            argument a = {0};
            if (given->operand != NULL_OPERAND &&
                instance_argument(&which, given->operand, &a, &ignored)) {
                instance_window(&which, launch, given, &a, &(window){0}, &ignored);
            }
            argument_free(&a);
        }
    }
    text_free(&ignored);
}

// Returns how many choices the case has, or 0 if it is refused. Its JSON goes to `written`.
static size_t read_case(const char *json, text *written) {
    // The only source there is. An @ would name a file of this machine.
    static const char FILES[] = "k.cl\0#define A 3\nkernel void k(int B) {}\0";
    file_store files = {0};
    description said = {0};
    text problem = {0};
    kernel_case *const c = allocate(1, sizeof *c);
    store_recall(&files, FILES);
    files.is_recalled = false;
    bool valid = description_from_json(&said, "case.json", json, &problem);
    for (size_t i = 0; i < said.count && valid; i++) {
        const setting *const one = &said.items[i];
        if (strchr(one->value, '@') ||
            (one->key->field == FIELD_SOURCE && strcmp(one->value, "k.cl") != 0)) {
            text_add(&problem, "another file");
            valid = false;
        }
    }
    valid = valid && case_make(c, &said, &files, false, &problem);
    if (valid) {
        const int64_t first[MOST_CHOICES] = {0};
        const int64_t variant = c->reference.count > 0;
        instance_is_wanted(c, variant, first,
                           (group_limits){.total = 256, .sides = (int64_t[]){256, 256, 64}});
        const instance which = instance_of(c, variant, first);
        work_out(which);
        work_out(instance_standard(&which));
        description_to_json(&c->said, written, &problem);
    } else if (problem.length == 0) {
        abort();
    }
    const size_t choices = valid && problem.length == 0 ? c->choice_count : 0;
    case_free(c);
    free(c);
    description_free(&said);
    store_free(&files);
    text_free(&problem);
    return choices;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    text json = {0};
    text first = {0};
    text second = {0};
    text_add_bytes(&json, bytes, length);
    const size_t choices = read_case(text_string(&json), &first);
    if (choices > 0 && read_case(first.bytes, &second) != choices) {
        abort();
    }
    text_free(&json);
    text_free(&first);
    text_free(&second);
    return 0;
}
