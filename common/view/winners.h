// Puts the end of one problem's search into words.
#pragma once

#include "job/job.h"
#include "search/contest.h"
#include "sweep/problem.h"

typedef struct {
    const sweep *from;
    heat last; // the ids of its leaders are indices in the sweep
    figure_unit unit;
    double reference_merit; // above 0, if the problem has a reference that ran
    int64_t tries;
    const job *job; // that the sweep belongs to
} search_report;

// Adds the winner, ready to paste, and how the other leaders stand to it.
void winners_add(text *out, const search_report *r);

// Says on standard error that the restrictions left the search no point.
void winners_complain_of_none(const tuning_problem *empty);
