#include "record/failure.h"

#include <strings.h>

static const struct {
    const char *name;
    row_status status;
} KINDS[FAILURE_COUNT] = {
#define FAILURE_ENTRY(id, word, gives) {.name = (word), .status = STATUS_##gives},
    FAILURE_KINDS(FAILURE_ENTRY)};

const char *failure_name(failure_kind kind) {
    return KINDS[kind].name;
}

row_status failure_status(failure_kind kind) {
    return KINDS[kind].status;
}

failure_kind failure_of(const result *row) {
    failure_kind kind = FAILURE_COUNT - 1;
    while (kind > FAILURE_NONE && strcasecmp(KINDS[kind].name, row->failure) != 0) {
        kind--;
    }
    return kind;
}
