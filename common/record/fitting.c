#include "record/fitting.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// No macro's name has a hyphen, and a value's spaces are encoded.
#define PLANNED "planned-"

bool fitting_changes(fitting fit) {
    return fit.bytes > 0 || fit.items > 0 || fit.local > 0;
}

static void add_if_other(text *params, const char *name, int64_t planned, int64_t ran) {
    if (planned != ran) {
        text_join(params, " ", name);
        text_printf(params, "%" PRId64, planned);
    }
}

void params_add_planned(text *params, fitted_columns planned, fitted_columns ran) {
    add_if_other(params, PLANNED "size=", planned.bytes, ran.bytes);
    add_if_other(params, PLANNED "global=", planned.global_size, ran.global_size);
    add_if_other(params, PLANNED "local=", planned.local_size, ran.local_size);
}

static size_t length_before(const char *params, const char *spaced_word) {
    if (strncmp(params, spaced_word + 1, strlen(spaced_word) - 1) == 0) {
        return 0;
    }
    const char *const first = strstr(params, spaced_word);
    return first ? (size_t)(first - params) : strlen(params);
}

size_t params_own_length(const char *params) {
    const size_t before_planned = length_before(params, " " PLANNED);
    const size_t before_found = length_before(params, " found-");
    return MIN(before_planned, before_found);
}

static int64_t planned_or(const char *planned, const char *name, int64_t ran) {
    const char *const at = strstr(planned, name);
    return at ? strtoll(at + strlen(name), NULL, 10) : ran;
}

fitted_columns params_planned(const char *params, fitted_columns ran) {
    const char *const planned = params + params_own_length(params);
    return (fitted_columns){
        .bytes = planned_or(planned, PLANNED "size=", ran.bytes),
        .global_size = planned_or(planned, PLANNED "global=", ran.global_size),
        .local_size = planned_or(planned, PLANNED "local=", ran.local_size),
    };
}
