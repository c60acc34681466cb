#include "compare/request.h"

#include <stdlib.h>
#include <string.h>

#include "compare/comparison.h"
#include "compare/csv_views.h"
#include "compare/views.h"
#include "os/os.h"

enum { MOST_STANDINGS = 12, MOST_BESIDE_STANDINGS = 6, NAME_WIDTH = 22 };

static void print_and_free(table t, const sheet_style *style, bool *started) {
    if (table_rows(&t) > 0) {
        fputs(*started ? "\n" : "", stdout);
        *started = true;
        table_print(&t, style);
    }
    table_free(&t);
}

// As many groups as the terminal is wide enough for, and at least two.
static size_t groups_that_fit(const comparison *c, side_by_side all) {
    const size_t columns = (size_t)os_terminal_columns(stdout);
    side_by_side some = all;
    for (some.count = 3; columns > 0 && some.count <= all.count; some.count++) {
        table t = side_by_side_view(c, some);
        const bool fits = table_width(&t) <= columns;
        table_free(&t);
        if (!fits) {
            return some.count - 1;
        }
    }
    return all.count;
}

static void print_family(const comparison *c, const compare_request *r, size_t family,
                         bool *started) {
    size_t *const members = allocate(c->group_count, sizeof *members);
    side_by_side rest = {members, family_members(c, family, members), NAME_WIDTH,
                         gate_is_on(&r->gate), r->gate.strict};
    while (rest.count > 0) {
        side_by_side block = rest;
        block.count = groups_that_fit(c, rest);
        print_and_free(side_by_side_view(c, block), &r->style, started);
        rest.groups += block.count;
        rest.count -= block.count;
    }
    free(members);
}

static void print_tables(const comparison *c, const compare_request *r) {
    bool started = false;
    if (c->against_median) {
        fputs(r->style.no_header ? "" : "Against the median, worst first:\n", stdout);
        print_and_free(standings_view(c, r->wide ? c->group_count : MOST_STANDINGS), &r->style,
                       &started);
        if (c->group_count > MOST_BESIDE_STANDINGS && !r->wide) {
            complain("of %zu groups, --wide shows every one with its figures", c->group_count);
            return;
        }
    }
    if (!r->style.no_header) {
        print_and_free(groups_view(c), &r->style, &started);
    }
    for (size_t family = 0; family < c->group_count; family++) {
        print_family(c, r, family, &started);
    }
}

static void print(const comparison *c, const compare_request *r) {
    const string_list *const columns = &r->style.columns;
    if (columns->count == 0 && sheet_is_table(&r->style, stdout)) {
        print_tables(c, r);
        return;
    }
    table t = r->wide ? wide_view(c) : long_view(c, columns);
    if (r->wide && columns->count > 0) {
        table_choose_columns(&t, columns);
    }
    table_print(&t, &r->style);
    table_free(&t);
}

static void remark_if_nothing_faces(const comparison *c) {
    bool several = false;
    for (size_t g = 0; g < c->group_count; g++) {
        const bool faces = c->groups[g].family != g;
        several |= faces;
        for (const line *l = c->lines; faces && WITHIN(l, c->lines, c->line_count); l++) {
            if (l->entries[g].best && l->entries[g].baseline_has_figure) {
                return;
            }
        }
    }
    complain(several ? "the groups have no line in common, so there are no ratios"
                     : "there is only one group. Name a second file, or split this one with --by.");
}

static exit_status status_of_rows(const comparison *c) {
    exit_status status = EXIT_OK;
    for (const group *g = c->groups; WITHIN(g, c->groups, c->group_count); g++) {
        if (g->failed > 0) {
            complain("%s: %zu of %zu points failed", g->name, g->failed, g->points);
            status = EXIT_FAILED_ROW;
        }
    }
    return status;
}

void compare_settle(compare_request *r) {
    const bool has_percent = !isnan(r->gate.fail_slower);
    const bool gated = gate_is_on(&r->gate);
    if (r->each_size && (r->points || gated)) {
        die(EXIT_BAD_INPUT,
            "--each-size compares best figures, and %s identical points. Choose one.",
            has_percent ? "--fail-slower"
            : gated     ? "the gate"
                        : "--points");
    }
    if (has_percent && !isnan(r->settings.threshold_percent)) {
        die(EXIT_BAD_INPUT, "--fail-slower is the threshold of the gate. Leave out --threshold.");
    }
    if (isnan(r->settings.threshold_percent)) {
        r->settings.threshold_percent =
            has_percent ? r->gate.fail_slower : DEFAULT_THRESHOLD_PERCENT;
    }
    r->settings.match = r->points || gated ? MATCH_POINTS : r->each_size ? MATCH_SIZES : MATCH_BEST;
    r->settings.own_device |= gated;
    gate_prepare(&r->gate);
}

dataset compare_load(compare_request *r) {
    name_check names = {0};
    name_check_add(&names, &r->settings.by, "file");
    const string_list *const shown = r->wide ? NULL : &r->style.columns;
    if (shown) {
        name_check_add(&names, shown, LONG_EXTRAS);
    }
    dataset data = {0};
    comparison_load(&data, &r->in, &r->settings, shown, &names);
    if (data.count == 0) {
        string_list_free(&names.unseen);
    } else if (!name_check_finish(&names, LONG_EXTRAS)) {
        _Exit(EXIT_BAD_INPUT);
    }
    return data;
}

exit_status compare_answer(compare_request *r) {
    dataset data = compare_load(r);
    if (data.count == 0 && !gate_is_on(&r->gate)) {
        die(EXIT_NOTHING_TO_SHOW, "there are no rows to compare");
    }
    if (data.count == 0) {
        return gate_trip(&r->gate, "there are no rows to compare");
    }
    comparison c = comparison_make(&data, &r->in, &r->settings);
    print(&c, r);
    exit_status status = EXIT_OK;
    if (gate_is_on(&r->gate)) {
        status = gate(&c, &r->gate);
    } else {
        remark_if_nothing_faces(&c);
        status = r->fails_on_failed_rows ? status_of_rows(&c) : EXIT_OK;
    }
    comparison_free(&c);
    dataset_free(&data);
    return status;
}

void compare_free(compare_request *r) {
    numbering_free(&r->gate.known);
    string_list_free(&r->settings.by);
    string_list_free(&r->style.columns);
    input_free(&r->in);
}

bool option_percent(const option *self, const char *value, text *problem) {
    char *const number = duplicate(value);
    const size_t length = strlen(number);
    if (length > 0 && number[length - 1] == '%') {
        number[length - 1] = '\0';
    }
    const bool good = option_real(self, number, problem);
    free(number);
    return good;
}
