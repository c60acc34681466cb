#include "base/units.h"
#include "summary/answers.h"

#define ON_THE_HOST                                                                                \
    { .variants = "host-serial host-threads" }

static const answer CLOSING[] = {
    {answer_best, "Square on the host's threads", {.variants = "host-threads"}},
    {answer_best, "Square on the device", {.variants = "device"}},
    {answer_break_even, "  The kernel alone", {.variants = "device"}, ON_THE_HOST},
    {answer_break_even, "  With both transfers it", {.variants = "round-trip"}, ON_THE_HOST},
    {0},
};

static const answer RACES[] = {
    {NULL, "The kernel alone", {.variants = "device"}, ON_THE_HOST},
    {NULL, "With transfers it", {.variants = "round-trip"}, ON_THE_HOST},
    {0},
};

static bool add_break_even(text *out, const findings *found, const answer *race) {
    const break_even b =
        break_even_of(found, query_of(race->rows, "square"), query_of(race->against, "square"));
    if (b.from_bytes > 0) {
        text_printf(out, "from %s", readable_bytes(b.from_bytes).s);
    } else if (b.last_bytes > 0) {
        text_add(out, "no");
    }
    return b.last_bytes > 0;
}

static void describe_race(const findings *found, text *words, text *detail) {
    text with_transfers = {0};
    if (add_break_even(words, found, &RACES[0])) {
        text_add(detail, "at squaring floats");
        if (add_break_even(&with_transfers, found, &RACES[1])) {
            text_printf(detail, "; with both transfers: %s", with_transfers.bytes);
        }
    }
    text_free(&with_transfers);
}

const answers square_answers = {CLOSING, .fact = {"beats host", describe_race}, .races = RACES};
