// clsweep replay: runs the search against the rows of a finished sweep.
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "dataset/point.h"
#include "dataset/ranking.h"
#include "search/search.h"
#include "table/table.h"

typedef struct {
    int64_t max_points, seed;
    bool quiet;
    sheet_style style;
    table tried;
    text verdicts;
} replayer;

// A point, and which search it belongs to.
typedef struct {
    const measurement *m;
    size_t contest;
} entrant;

static const char *const EXAMPLES[] = {
    "clsweep replay sweep.csv --max-points 50",
    "See how near a search of 50 points would have come to the best of a whole sweep.",
    "clsweep replay sweep.csv --seed 2 | clsweep best -",
    "The winner that another seed would have found.",
    NULL,
};

// The others, such as the size, are the same for all rows of a problem or follow from these.
#define AXES "variant global local unroll vector_width pattern_bytes offset_bytes"

typedef struct {
    const entrant *entrants;
    string_list names;
    text storage;
} parameters;

static cell parameter_value(void *context, size_t row, size_t at) {
    parameters *const p = context;
    return result_field(&p->entrants[row].m->row, p->names.items[at], &p->storage);
}

static search_space space_of(const entrant *entrants, size_t count) {
    parameters p = {entrants};
    numbering seen = {0};
    for (size_t i = 0; i <= count; i++) {
        string_list words = {0};
        string_list_split(&words, i == 0 ? AXES : entrants[i - 1].m->row.params, " ");
        for (size_t w = 0; w < words.count; w++) {
            words.items[w][strcspn(words.items[w], "=")] = '\0';
            if (numbering_of(&seen, hash_string(0, words.items[w])) == p.names.count) {
                string_list_add(&p.names, words.items[w]);
            }
        }
        string_list_free(&words);
    }
    search_space space = {.count = 1};
    space_add_table(&space, &(value_table){count, p.names.count, parameter_value, &p});
    numbering_free(&seen);
    string_list_free(&p.names);
    text_free(&p.storage);
    return space;
}

static void add_row(replayer *r, const measurement *m) {
    const result row = measurement_row(m);
    text storage = {0};
    for (size_t at = 0; at < r->tried.headings.count; at++) {
        table_add(&r->tried, result_field(&row, r->tried.headings.items[at], &storage));
    }
    text_free(&storage);
}

static void add_title(text *out, const result *row) {
    text title = {0};
    if (names_its_problem(row)) {
        text_add(&title, row->benchmark);
        problem_add(&title, row);
    } else {
        add_work(&title, row, false, false);
        text_add(&title, " ");
        cell_add_readable(&title, count_cell(CELL_BYTES, row->bytes));
    }
    text_add_line(out, text_string(&title));
    text_free(&title);
}

static void add_verdict(text *out, const measurement *found, int64_t found_at,
                        const measurement *best) {
    if (!measurement_has_figure(found)) {
        text_add(out, "none of them is ok\n");
        return;
    }
    text_printf(out, "try %" PRId64 " gave ", found_at);
    add_figure(out, &found->row);
    if (found == best) {
        text_add(out, ", the best of all\n");
    } else {
        text_printf(out, ", %.1f%% of the best\n", 100 * speed_ratio(&found->row, &best->row));
    }
}

static void replay(replayer *r, const entrant *entrants, size_t count) {
    const measurement *best = entrants[0].m;
    for (size_t i = 0; i < count; i++) {
        best = measurement_beats(entrants[i].m, best) ? entrants[i].m : best;
    }
    search_space space = space_of(entrants, count);
    search *const s = search_open(&space, (uint64_t)r->seed);
    const int64_t tries = MIN(r->max_points, space.count);
    const measurement *found = entrants[0].m;
    int64_t found_at = 0;
    for (int64_t i = 1; i <= tries; i++) {
        const int64_t point = search_next(s);
        const measurement *const m = entrants[point].m;
        search_observe(s, point, merit_of(figure_of(&m->row)));
        add_row(r, m);
        if (i == 1 || measurement_beats(m, found)) {
            found = m;
            found_at = i;
        }
    }
    add_title(&r->verdicts, &best->row);
    text_printf(&r->verdicts, ": tried %" PRId64 " of %zu point%s; ", tries, count, plural(count));
    add_verdict(&r->verdicts, found, found_at, best);
    search_close(s);
    space_free(&space);
}

static int order_entrants(const void *left, const void *right) {
    const entrant *const a = left;
    const entrant *const b = right;
    return a->contest != b->contest ? ORDER(a->contest, b->contest) : ORDER(a->m, b->m);
}

static void replay_all(replayer *r, const dataset *data) {
    entrant *const entrants = allocate(data->count, sizeof *entrants);
    size_t count = 0;
    numbering contests = {0};
    text value = {0};
    for (const measurement *m = data->items; WITHIN(m, data->items, data->count); m++) {
        const uint64_t contest =
            hash_string(hash_string(contest_hash(&m->row), m->row.driver), m->row.label);
        if (!params_find(m->row.params, "reference", &value)) {
            entrants[count++] = (entrant){m, numbering_of(&contests, contest)};
        }
    }
    qsort(entrants, count, sizeof *entrants, order_entrants);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && entrants[end].contest == entrants[first].contest) {
            end++;
        }
        replay(r, entrants + first, end - first);
    }
    text_free(&value);
    numbering_free(&contests);
    free(entrants);
}

static exit_status show(replayer *r, const dataset *data) {
    const string_list *const chosen = &r->style.columns;
    const bool on_screen = chosen->count == 0 && sheet_is_table(&r->style, stdout);
    if (on_screen) {
        table_add_headings(&r->tried,
                           "variant,local,unroll,vector_width,params,status,figure,unit");
    }
    for (size_t at = 0; !on_screen && at < (chosen->count > 0 ? chosen->count : COLUMN_COUNT);
         at++) {
        string_list_add(&r->tried.headings,
                        chosen->count > 0 ? chosen->items[at] : COLUMNS[at].name);
    }
    replay_all(r, data);
    if (table_rows(&r->tried) == 0) {
        complain("there are no rows, so there is nothing to search");
        return EXIT_NOTHING_TO_SHOW;
    }
    if (on_screen) {
        table_drop_empty_columns(&r->tried);
    }
    table_print(&r->tried, &r->style);
    fputs(r->quiet ? "" : text_string(&r->verdicts), stderr);
    return EXIT_OK;
}

exit_status replay_main(int argc, char **argv) {
    input in = {0};
    replayer r = {DEFAULT_MAX_POINTS, DEFAULT_SEED};
    const option options[] = {
        SEARCH_OPTIONS(&r.max_points, &r.seed),
        {"quiet", 'q', NULL, "Do not say how near each search came.", option_flag, &r.quiet},
        WHERE_OPTION(&in),
        SHEET_OPTIONS(&r.style),
        {0},
    };
    const command_line command = {
        .name = "clsweep replay",
        .operands = "FILE...",
        .summary = REPLAY_SUMMARY,
        .examples = EXAMPLES,
        .description =
            "It chooses points as --search does, takes their results from the file instead of a "
            "device, and prints the rows that it tried, in order. Its parameters are the axes and "
            "the names in params that vary. A row that is not ok counts as a point, and repeats "
            "are pooled by their median.\n\n"
            "Each device and problem has a search of its own, as each has a winner of its own in "
            "`clsweep best`. A FILE of - is standard input.",
        .groups = (const option_group[]){{"Options", options}, {0}},
    };
    input_parse(&in, &command, argc, argv);
    name_check names = {0};
    name_check_add(&names, &r.style.columns, "");
    dataset data = {0};
    dataset_load(&data, &in,
                 &(pooling){.per_setup = true, .shown = &r.style.columns, .names = &names});
    const bool known = data.count == 0 || name_check_finish(&names, "");
    const exit_status status = known ? show(&r, &data) : EXIT_BAD_INPUT;
    dataset_free(&data);
    table_free(&r.tried);
    text_free(&r.verdicts);
    string_list_free(&names.unseen);
    string_list_free(&r.style.columns);
    input_free(&in);
    return status;
}
