#include "reproduce/symptom.h"

#include <stdlib.h>
#include <string.h>

static const char IN_RUN[] = "in run ";
static const char ONCE[] = ", but not in the next";

int64_t failing_run(const result *row) {
    const bool says = strncmp(row->detail, IN_RUN, strlen(IN_RUN)) == 0;
    return says ? MIN(MAX(strtoll(row->detail + strlen(IN_RUN), NULL, 10), 0), INT32_MAX) : 0;
}

static const char *after_the_run(const result *row) {
    const char *at = row->detail;
    if (failing_run(row) > 0) {
        at += strcspn(at, ",");
        at += strncmp(at, ONCE, strlen(ONCE)) == 0 ? strlen(ONCE) : 0;
        at += strspn(at, ", ");
    }
    return at;
}

static size_t length_before(const char *string, const char *ending) {
    const char *const found = strstr(string, ending);
    return found ? (size_t)(found - string) : strlen(string);
}

static uint64_t hash_without_digits(uint64_t hash, const char *string, size_t length) {
    for (size_t i = 0; i < length; i++) {
        hash = strchr("0123456789", string[i]) ? hash : hash_bytes(hash, string + i, 1);
    }
    return hash;
}

// Which output is wrong, which call gave which error, or how the worker died and in what library.
uint64_t symptom_of(const result *row) {
    const char *const detail = after_the_run(row);
    static const char *const ENDINGS[] = {" is wrong", " differs", " while ", ": "};
    size_t length = row->status == STATUS_TIMEOUT ? 0 : strlen(detail);
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        length = MIN(length, length_before(detail, ENDINGS[i]));
    }
    const uint64_t hash = hash_without_digits(row->status, detail, length);
    return hash_string(hash, detail + length_before(detail, ", at an address in "));
}

uint64_t symptom_in_detail(const result *row) {
    const char *const call = row->detail + length_before(row->detail, ", in cl");
    return hash_string(symptom_of(row) + (strstr(row->detail, "never written") != NULL), call);
}
