#include "run/searching.h"

#include <math.h>
#include <stdlib.h>

#include "os/activity.h"
#include "os/os.h"
#include "search/search.h"
#include "sweep/problem.h"
#include "view/winners.h"

// A point that takes this many times as long as the best needs only a rough figure.
#define FAR_SLOWER 1.5

// The state of one problem.
typedef struct {
    tuning_problem problem;
    search *search;
    contest contest; // of indices in the sweep
    figure_unit unit;
    double reference_merit; // or 0
    choice *known;          // go to the pass first: the reference, and what the file has
    size_t known_count, known_taken;
    int64_t tries, started_ns;
    int64_t rows; // that were handed out
    choice last_try;
    bool exhausted;
    bool is_settled; // the referee has had its say on the tries
} tuning;

typedef struct {
    strategy base;
    supervisor *all;
    job *job;
    recalled_rows recalled;
    size_t sweep;
    int64_t number; // of the problem, in that sweep
    bool is_open;
    tuning now;
    int64_t waiting; // choices that have no row yet
    int64_t rows_expected;
} searcher;

static void learn(searcher *s, choice c, figure measured) {
    tuning *const t = &s->now;
    const double merit = measured.value > 0 ? merit_of(measured) : NAN;
    if (c.index == t->problem.reference) {
        t->reference_merit = merit;
    }
    const int64_t point_number = problem_point(&t->problem, c.index);
    if (point_number == ABSENT) {
        return;
    }
    contest_add(&t->contest, c.index, c.repeat, merit);
    if (c.repeat == 1) {
        search_observe(t->search, point_number, merit);
    }
    t->unit = figure_exists(measured) ? measured.unit : t->unit;
}

static void show_best(const searcher *s) {
    const double best = contest_best(&s->now.contest);
    text shown = {0};
    if (best > 0) {
        figure_add(&shown, figure_of_merit(best, s->now.unit));
    }
    copy_line(s->all->progress.best, sizeof s->all->progress.best, text_string(&shown));
    text_free(&shown);
}

static void add_known(tuning *t, choice c) {
    t->known = room_for_one_more(t->known, t->known_count, sizeof *t->known);
    t->known[t->known_count++] = c;
}

static void open_problem(searcher *s) {
    const settings *const asked = s->all->settings;
    tuning *const t = &s->now;
    *t = (tuning){.contest.turns = (size_t)MAX(FEWEST_TURNS, asked->leader_repeats - 1),
                  .started_ns = os_now_ns()};
    problem_open(&t->problem, &s->job->sweeps[s->sweep], s->number);
    t->search = search_open(&t->problem.space, (uint64_t)asked->seed);
    t->exhausted = !search_has_more(t->search);
    if (t->problem.reference != ABSENT && !t->exhausted) {
        add_known(t, (choice){s->sweep, t->problem.reference, 1});
    }
    numbering seen = {0};
    for (size_t i = 0; i < s->recalled.count; i++) {
        const choice c = s->recalled.items[i].chosen;
        if (c.sweep != s->sweep) {
            continue;
        }
        learn(s, c, s->recalled.items[i].measured);
        const size_t before = seen.count;
        const int64_t key[] = {c.index, c.repeat};
        const uint64_t hash = hash_bytes(0, key, sizeof key);
        if (problem_point(&t->problem, c.index) != ABSENT && numbering_of(&seen, hash) == before) {
            add_known(t, c);
            t->last_try = c;
            t->tries += c.repeat == 1;
        }
    }
    numbering_free(&seen);
    s->is_open = true;
    show_best(s);
}

static void close_problem(searcher *s) {
    tuning *const t = &s->now;
    const sweep *const from = t->problem.from;
    const int64_t finished = (int64_t)t->contest.numbers.count; // fewer after an interruption
    if (finished > 0) {
        const search_report v = {
            from, contest_result(&t->contest), t->unit, t->reference_merit, finished, s->job};
        winners_add(&s->job->winners, &v);
    } else if (t->exhausted && !os_caught_signal()) {
        activity_hide();
        winners_complain_of_none(&t->problem);
    }
    s->all->progress.best[0] = '\0';
    contest_free(&t->contest);
    search_close(t->search);
    problem_close(&t->problem);
    free(t->known);
    s->is_open = false;
    s->number++;
}

// Where no answer is trusted, the first try gives it, and the user chose which that should be.
static int64_t choose_point(searcher *s) {
    tuning *const t = &s->now;
    referee *const judge = s->job->referees[s->sweep];
    if (judge && t->tries == 0) {
        return search_first(t->search);
    }
    return judge && judge->is_polling(judge, t->last_try) ? search_at_random(t->search)
                                                          : search_next(t->search);
}

static bool next_try(searcher *s, choice *out) {
    const settings *const asked = s->all->settings;
    tuning *const t = &s->now;
    if (t->exhausted || t->tries >= asked->max_points ||
        (t->tries > 0 && os_now_ns() - t->started_ns >= asked->max_time_ns)) {
        return false;
    }
    const int64_t point_number = choose_point(s);
    t->exhausted = point_number == ABSENT;
    if (!t->exhausted) {
        *out = (choice){s->sweep, problem_index(&t->problem, point_number), 1};
        t->last_try = *out;
        t->tries++;
    }
    return !t->exhausted;
}

static bool next_of_problem(searcher *s, choice *out) {
    tuning *const t = &s->now;
    if (t->known_taken < t->known_count) {
        *out = t->known[t->known_taken++];
        return true;
    }
    if (next_try(s, out)) {
        return true;
    }
    *out = (choice){.sweep = s->sweep, .compared = true};
    return t->is_settled && s->waiting == 0 && contest_next(&t->contest, &out->index, &out->repeat);
}

// The job's count of rows was a guess. It is corrected as the truth comes out.
static void expect_rows(searcher *s, int64_t rows) {
    s->all->progress.total += rows - s->rows_expected;
    s->rows_expected = rows;
}

static bool next(strategy *self, choice *out) {
    searcher *const s = (searcher *)self;
    const settings *const asked = s->all->settings;
    while (s->sweep < asked->benchmark_count) {
        const sweep *const from = &s->job->sweeps[s->sweep];
        if (!s->is_open && s->number == sweep_count_problems(from)) {
            s->sweep++;
            s->number = 0;
            continue;
        }
        if (!s->is_open) {
            open_problem(s);
            s->rows_expected = rows_of_a_search(asked, from);
        }
        if (next_of_problem(s, out)) {
            s->waiting++;
            s->now.rows++;
            expect_rows(s, MAX(s->rows_expected, s->now.rows));
            return true;
        }
        if (s->waiting > 0) {
            return false;
        }
        if (!s->now.is_settled && s->now.rows > 0) {
            s->now.is_settled = true;
            return false;
        }
        expect_rows(s, s->now.rows);
        close_problem(s);
    }
    return false;
}

// What a figure is the rate of. It may differ between rivals.
static double work_of(const plan *planned) {
    const bool moves = planned->benchmark->variants[planned->p.variant].unit == UNIT_GB_PER_S;
    return (double)MAX(1, moves ? planned->bytes_moved : planned->operations);
}

static int64_t slow_ns(const strategy *self, choice c) {
    const searcher *const s = (const searcher *)self;
    const double best = contest_best(&s->now.contest);
    if (c.repeat > 1 || c.index == s->now.problem.reference || best == 0) {
        return 0;
    }
    // A merit is work in a nanosecond.
    plan planned = job_plan(s->job, c.sweep, c.index);
    const double ns = FAR_SLOWER * work_of(&planned) / best;
    plan_free(&planned);
    return (int64_t)fmin(ns, 9e18);
}

static void observe(strategy *self, choice tried, const result *row) {
    searcher *const s = (searcher *)self;
    s->waiting--;
    // A turn that the file has and that was not recalled must not be asked for without end.
    if (row || tried.compared) {
        learn(s, tried, row ? figure_of(row) : (figure){NAN});
        show_best(s);
    }
}

static void retract(strategy *self, choice wrong) {
    searcher *const s = (searcher *)self;
    if (s->is_open && wrong.sweep == s->sweep) {
        learn(s, wrong, (figure){NAN});
    }
}

static void close_searcher(strategy *self) {
    searcher *const s = (searcher *)self;
    if (s->is_open) {
        close_problem(s);
    }
    free(s->recalled.items);
    free(s);
}

strategy *searching(supervisor *all, job *j) {
    searcher *const s = allocate(1, sizeof *s);
    *s = (searcher){{next, observe, close_searcher, retract, slow_ns, .explores = true},
                    all,
                    j,
                    earlier_rows_recall(&all->earlier, j)};
    return &s->base;
}
