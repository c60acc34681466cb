#include "summary/answers.h"

#include <string.h>

#include "base/units.h"
#include "summary/levels.h"

const answer PEAK_OF_EACH[] = {{answer_each, NULL, {.best = AT_ANY_SIZE}}, {0}};

const answers *answers_of(const char *benchmark) {
    static const answers NONE = {0};
    const benchmark_answers *entry = DECLARED_ANSWERS;
    while (entry->benchmark && strcmp(entry->benchmark, benchmark) != 0) {
        entry++;
    }
    return entry->benchmark ? entry->declared : &NONE;
}

query query_of(query declared, const char *benchmark) {
    declared.benchmark = declared.benchmark ? declared.benchmark : benchmark;
    return declared;
}

void answers_add_closing(const findings *found, const char *benchmark, text *out) {
    static const answer USUAL[] = {{answer_each}, {0}};
    const answers *const declared = answers_of(benchmark);
    for (const answer *a = declared->closing ? declared->closing : USUAL; a->add; a++) {
        a->add(&(answer){a->add, a->title, query_of(a->rows, benchmark),
                         query_of(a->against, benchmark)},
               found, out);
    }
}

static void add_axis(text *shape, const char *name, cell value) {
    if (!cell_is_empty(value)) {
        text_join(shape, ", ", name);
        text_add(shape, " ");
        cell_add_readable(shape, value);
    }
}

static void add_shape(text *out, const result *row, bool with_variant) {
    text shape = {0};
    text grid = {0};
    if (!params_find(row->params, "local", &grid)) {
        add_axis(&shape, "local", count_cell(CELL_LOCAL, row->local_size));
    }
    add_axis(&shape, "unroll", count_cell(CELL_COUNT, row->unroll));
    add_axis(&shape, "width", count_cell(CELL_COUNT, row->vector_width));
    if (with_variant) {
        text_join(&shape, ", ", row->variant);
    }
    params_join_shown(&shape, ", ", row);
    text_printf(out, "%s%s", shape.length > 0 ? " with " : "", text_string(&shape));
    text_free(&shape);
    text_free(&grid);
}

static void add_gain(text *out, const findings *found, const result *best) {
    const query rivals = {best->benchmark, .problem = problem_hash(best)};
    const result *row = NULL;
    for (size_t cursor = 0; rivals.problem && (row = findings_next(found, &rivals, &cursor));) {
        const double gain = figure_ratio(figure_of(best), figure_of(row));
        if (row != best && gain > 0 && is_reference(row)) {
            text_printf(out, ", %s times the reference,", readable_rate(gain).s);
            return;
        }
    }
}

void answer_best(const answer *self, const findings *found, text *out) {
    const result *const best = findings_best(found, &self->rows);
    if (!best) {
        return;
    }
    text_printf(out, "%s: ", self->title);
    figure_add(out, figure_of(best));
    query rivals = self->rows;
    if (best->bytes > 0 && !answers_of(best->benchmark)->size_is_derived) {
        text_printf(out, " at %s", readable_bytes(best->bytes).s);
        rivals.bytes = best->bytes;
    }
    add_gain(out, found, best);
    add_shape(out, best, !self->rows.variants);
    rivals.automatic = true;
    const result *const automatic = findings_best(found, &rivals);
    const double share = automatic ? figure_ratio(figure_of(automatic), figure_of(best)) : 0;
    if (automatic && automatic != best && share > 0 &&
        (rivals.problem || automatic->bytes == best->bytes)) {
        text_printf(out, " (the driver's local size: %.0f%%)", 100 * share);
    }
    text_add(out, "\n");
}

void answer_each(const answer *self, const findings *found, text *out) {
    enum { MOST_LINES = 12 };
    uint64_t seen[MOST_LINES];
    size_t count = 0;
    text title = {0};
    const result *row = NULL;
    for (size_t cursor = 0; (row = findings_next(found, &self->rows, &cursor));) {
        answer one = *self;
        one.rows.problem = problem_hash(row);
        const uint64_t key = one.rows.problem ? one.rows.problem : hash_string(0, row->variant);
        size_t at = 0;
        while (at < count && seen[at] != key) {
            at++;
        }
        if (at == MOST_LINES) {
            text_add(out, "`clsweep best` has the rest.\n");
            break;
        }
        if (at == count) {
            seen[count++] = key;
            one.rows.variants = (one.rows.problem ? findings_best(found, &one.rows) : row)->variant;
            const bool alone = one.rows.problem || strcmp(row->variant, row->benchmark) == 0;
            text_clear(&title);
            text_add(&title, alone ? "" : row->benchmark);
            text_join(&title, " ", one.rows.variants);
            problem_add(&title, row);
            one.title = text_string(&title);
            answer_best(&one, found, out);
        }
    }
    text_free(&title);
}

break_even break_even_of(const findings *found, query rows, query against) {
    break_even b = {0};
    for (const result *row = NULL; (row = findings_next_size(found, rows, row));) {
        against.bytes = row->bytes;
        const result *const other = findings_best(found, &against);
        const double ratio = other ? figure_ratio(figure_of(row), figure_of(other)) : 0;
        if (ratio > 0) {
            b = (break_even){ratio <= 1         ? 0
                             : b.from_bytes > 0 ? b.from_bytes
                                                : row->bytes,
                             row->bytes, ratio};
        }
    }
    return b;
}

void answer_break_even(const answer *self, const findings *found, text *out) {
    const break_even b = break_even_of(found, self->rows, self->against);
    if (b.last_bytes == 0) {
        return;
    }
    if (b.from_bytes == 0) {
        text_printf(out, "%s does not overtake the host", self->title);
    } else {
        text_printf(out, "%s overtakes the host from %s", self->title,
                    readable_bytes(b.from_bytes).s);
    }
    text_printf(out, " (%s times its speed at %s).\n", readable_rate(b.last_ratio).s,
                readable_bytes(b.last_bytes).s);
}

void answer_cache_levels(const answer *self, const findings *found, text *out) {
    const cache_levels levels = cache_levels_of(found, self->rows);
    if (levels.count > 0) {
        text_printf(out, "%s: ", self->title);
        cache_levels_add(out, &levels, true);
        text_add(out, "\n");
    }
}
