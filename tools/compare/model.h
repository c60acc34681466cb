// What a comparison is made of: groups of measurements, set against each other line by line.
#pragma once

#include "compare/verdict.h"
#include "dataset/dataset.h"

#define MOST_GROUPS 10000
#define MOST_ENTRIES 20000000
#define DEFAULT_THRESHOLD_PERCENT 5
#define SIDE_LABELS "a b" // of `clsweep ab`

typedef enum {
    MATCH_BEST,   // each group's best at its largest size
    MATCH_SIZES,  // each group's best at each size
    MATCH_POINTS, // identical points
} matching;

typedef struct {
    string_list by; // empty: device, driver, label and file
    matching match;
    const char *baseline;   // NULL, "median" or a name
    bool own_device;        // prefer an earlier group of the same device as the baseline
    bool fixed_baseline;    // the command has no --baseline for a message to point to
    bool names_have_labels; // even where something else tells the groups apart
    double threshold_percent;
} compare_settings;

typedef struct {
    const char *name;
    const measurement *first; // stands for the group's device, driver, label and file
    bool is_host;             // holds host variants, which no device's group has
    // Groups with the same number are set against each other. It is the index of their baseline,
    // or of any one of them when the baseline is their median.
    size_t family;
    size_t section; // these two are as in a measurement
    int64_t started;
    size_t points, failed;
    // Against the median: lines without a figure that most of the family has, and how far it falls
    // short over all lines.
    size_t missing;
    double shortfall;
} group;

typedef struct {
    const measurement *best;    // NULL when the group has nothing for the line
    size_t failed;              // points among those that `best` was chosen from
    double ratio;               // above 1 is faster than the baseline; NAN when not comparable
    const measurement *against; // what the ratio is to, where there is one
    judgement judged;
    bool baseline_has_figure;
    bool is_of_newest_runs; // which the gate goes by where the earlier ones would hide a change
} entry;

typedef struct {
    result key;         // a row of the line; only the columns that it was matched by count
    const char *device; // when --by puts several devices in a group, else ""
    const char *work;   // in words, enough to tell it from the other lines of this size
    bool cache_sized;
    entry *entries; // one for each group
} line;

// It points into the dataset, the input and the settings, which must outlast it.
typedef struct {
    const dataset *data;
    const input *in;
    const compare_settings *settings;
    bool against_median;
    group *groups;
    size_t group_count;
    size_t *group_of; // for each measurement
    size_t *order;    // of the groups, for showing: against the median, the worst first
    line *lines;
    size_t line_count;
    arena memory;
} comparison;

bool groups_go_by_file(const compare_settings *settings);
bool entry_has_figure(const entry *e);
// Whether the group is set against something other than itself.
bool group_is_subject(const comparison *c, size_t g);
// Whether a group fails, or its newest run skips, on a line where its baseline has a figure.
bool has_newly_failed(const comparison *c, const line *l, size_t g);
// Whether the summary takes the benchmark's best at whatever size, as for the speed of a cache.
bool is_best_at_any_size(const result *row);
// Whether a larger size would give much the same rate.
bool has_levelled_off(const result *row);
size_t family_size(const comparison *c, size_t family);
// Lists a family for showing, its baseline first. `members` has room for every group.
size_t family_members(const comparison *c, size_t family, size_t *members);
// For any column but `status`. Text is shared.
void copy_cell(result *to, const result *from, const column *which);
