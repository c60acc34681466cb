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

size_t params_own_length(const char *params) {
    if (strncmp(params, PLANNED, strlen(PLANNED)) == 0) {
        return 0;
    }
    const char *const first = strstr(params, " " PLANNED);
    return first ? (size_t)(first - params) : strlen(params);
}

static int64_t planned_or(const char *planned, const char *name, int64_t ran) {
    const char *const at = strstr(planned, name);
    return at ? strtoll(at + strlen(name), NULL, 10) : ran;
}

fitted_columns result_planned(const result *row) {
    const char *const planned = row->params + params_own_length(row->params);
    return (fitted_columns){
        .bytes = planned_or(planned, PLANNED "size=", row->bytes),
        .global_size = planned_or(planned, PLANNED "global=", row->global_size),
        .local_size = planned_or(planned, PLANNED "local=", row->local_size),
    };
}
