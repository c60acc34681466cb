#include "dataset/input.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/quantity.h"
#include "dataset/point.h"
#include "formats/output.h"

enum { BELOW = 1, LEVEL = 2, ABOVE = 4 };

struct condition {
    char *name;
    unsigned sides; // of its value on which a cell may lie; 0 for a list
    double bound;   // that value as a number, or NAN
    bool negated;
    bool by_part; // the column holds long names, which nobody types out
    char *whole;  // the list as typed: a device's name may hold commas
    string_list values;
};

// A count, a size or a decimal number; else NAN.
static double number_in(const char *string) {
    int64_t count = 0;
    if (number_parse(string, &count)) {
        return (double)count;
    }
    char *end = NULL;
    const double number = strtod(string, &end);
    return end != string && !*end ? number : NAN;
}

static bool is_text_column(const char *name) {
    return column_named(name) && column_named(name)->kind == CELL_TEXT;
}

static char *trimmed(const char *string, size_t length) {
    text part = {0};
    text line = {0};
    text_add_bytes(&part, string, length);
    text_add_line(&line, text_string(&part));
    char *const copy = duplicate(text_string(&line));
    text_free(&part);
    text_free(&line);
    return copy;
}

bool option_where(const option *self, const char *value, text *problem) {
    const char *const sign = value + strcspn(value, "=<>");
    const bool negated = *sign == '=' && sign > value && sign[-1] == '!';
    if (!*sign || sign - negated == value) {
        text_add(problem,
                 "NAME=LIST, NAME!=LIST or a comparison, such as benchmark=memset or 'bytes>=1M'");
        return false;
    }
    const bool or_equal = *sign != '=' && sign[1] == '=';
    const char *const rest = sign + 1 + or_equal;
    input *const in = self->target;
    in->conditions = reallocate(in->conditions, in->condition_count + 1, sizeof *in->conditions);
    condition *const added = &in->conditions[in->condition_count++];
    *added = (condition){trimmed(value, (size_t)(sign - negated - value)), .negated = negated};
    if (*sign == '=') {
        added->whole = duplicate(rest);
        added->by_part = choice_index("device platform driver", added->name) >= 0;
        string_list_split(&added->values, added->whole, ",");
        return true;
    }
    added->whole = trimmed(rest, strlen(rest));
    added->sides = (*sign == '<' ? BELOW : ABOVE) | (or_equal ? LEVEL : 0);
    added->bound = number_in(added->whole);
    if (isnan(added->bound) && !(is_text_column(added->name) && *added->whole)) {
        text_add(problem, "one number or size after < or >, such as 'bytes>=1M' or 'figure<0.5'");
        return false;
    }
    return true;
}

// A column of text, such as `started`, is compared as text. Elsewhere only a number can pass.
static bool cell_is_within(const condition *c, cell value) {
    if (cell_is_empty(value)) {
        return false;
    }
    const double number = value.kind == CELL_TEXT   ? number_in(value.string)
                          : value.kind == CELL_RATE ? value.rate
                                                    : (double)value.count;
    const bool numeric = !isnan(number) && !isnan(c->bound);
    if (!numeric && (value.kind != CELL_TEXT || !is_text_column(c->name))) {
        return false;
    }
    const int order = numeric ? ORDER(number, c->bound) : order_text(value.string, c->whole);
    return c->sides & (order < 0 ? BELOW : order > 0 ? ABOVE : LEVEL);
}

static bool cell_matches(const condition *c, cell value, const char *typed) {
    if (cell_is_empty(value)) {
        return !*typed;
    }
    if (value.kind == CELL_TEXT) {
        return c->by_part && *typed ? find_in_any_case(value.string, typed) != NULL
                                    : strcasecmp(value.string, typed) == 0;
    }
    if (value.kind == CELL_RATE) {
        return fabs(strtod(typed, NULL) - value.rate) < 0.005;
    }
    int64_t count = 0;
    return (number_parse(typed, &count) && count == value.count) ||
           (value.kind == CELL_LOCAL && value.count == 0 && strcasecmp(typed, "auto") == 0);
}

typedef struct {
    const input *in;
    const read_request *request;
    name_check names;
    text storage;
    bool saw_row, passed_row; // in the file being read
} filter;

static bool meets(const condition *c, const result *row, text *storage) {
    const cell value = result_field(row, c->name, storage);
    if (c->sides) {
        return cell_is_within(c, value);
    }
    bool found = cell_matches(c, value, c->whole);
    for (size_t i = 0; !found && i < c->values.count; i++) {
        found = cell_matches(c, value, c->values.items[i]);
    }
    return found != c->negated;
}

static void filter_row(const result *row, void *context) {
    filter *const f = context;
    f->saw_row = true;
    name_check_see(&f->names, row);
    for (size_t i = 0; i < f->in->condition_count; i++) {
        if (!meets(&f->in->conditions[i], row, &f->storage)) {
            return;
        }
    }
    f->passed_row = true;
    f->request->visit(row, f->request->context);
}

static void filter_header(const string_list *foreign, void *context) {
    const filter *const f = context;
    if (f->request->header) {
        f->request->header(foreign, f->request->context);
    }
}

bool input_read(input *in, const read_request *request) {
    filter f = {in, request};
    text needed = {0};
    text_add(&needed, request->needed);
    for (size_t i = 0; i < in->condition_count; i++) {
        name_check_add(&f.names, &(string_list){&in->conditions[i].name, 1}, "");
        text_join(&needed, " ", in->conditions[i].name);
    }
    const read_request filtered = {needed.bytes, filter_row, filter_header, .context = &f};
    text problem = {0};
    bool good = true;
    for (in->file = 0; good && in->file < in->files.count; in->file++) {
        f.saw_row = f.passed_row = false;
        const char *const path = in->files.items[in->file];
        good = in->stream ? fseek(in->stream, 0, SEEK_SET) == 0 &&
                                results_read_stream(in->stream, path, &filtered, &problem)
                          : results_read_file(path, &filtered, &problem);
        in->empty_files += !f.saw_row;
        in->files_with_matches += f.passed_row;
        if (good && !f.saw_row && in->files.count > 1) {
            complain("%s has no rows", input_file_name(in, in->file));
        }
    }
    const bool any_row = in->empty_files < in->files.count;
    if (!good) {
        complain("%s", text_string(&problem));
    }
    if (good && any_row) {
        good = name_check_finish(&f.names, "");
    }
    if (good && any_row && in->files_with_matches == 0) {
        complain("no row meets --where");
    }
    string_list_free(&f.names.unseen);
    text_free(&f.storage);
    text_free(&needed);
    text_free(&problem);
    return good;
}

void add_names(text *out, const string_list *names) {
    for (size_t i = 0; names && i < names->count; i++) {
        text_join(out, " ", names->items[i]);
    }
}

void input_parse(input *in, const command_line *command, int argc, char **argv) {
    in->files = command_line_parse(command, argc, argv);
    if (in->files.count == 0) {
        die(EXIT_BAD_INPUT, "name a result file, or - for standard input. For example: %s",
            command->examples[0]);
    }
    size_t dashes = 0;
    for (size_t i = 0; i < in->files.count; i++) {
        output_protect(in->files.items[i]);
        dashes += strcmp(in->files.items[i], "-") == 0;
    }
    if (dashes > 1) {
        die(EXIT_BAD_INPUT, "standard input (-) can be read only once");
    }
}

const char *input_file_name(const input *in, size_t file) {
    return strcmp(in->files.items[file], "-") == 0 ? "standard input" : in->files.items[file];
}

void input_free(input *in) {
    for (size_t i = 0; i < in->condition_count; i++) {
        free(in->conditions[i].name);
        free(in->conditions[i].whole);
        string_list_free(&in->conditions[i].values);
    }
    free(in->conditions);
    string_list_free(&in->files);
}

void name_check_add(name_check *check, const string_list *names, const char *extras) {
    for (size_t i = 0; i < names->count; i++) {
        if (!every_row_has_field(names->items[i]) && choice_index(extras, names->items[i]) < 0) {
            string_list_add(&check->unseen, names->items[i]);
        }
    }
}

void name_check_see(name_check *check, const result *row) {
    string_list *const unseen = &check->unseen;
    for (size_t i = unseen->count; i-- > 0;) {
        text value = {0};
        if (params_find(row->params, unseen->items[i], &value)) {
            free(unseen->items[i]);
            unseen->items[i] = unseen->items[--unseen->count];
        }
        text_free(&value);
    }
}

bool name_check_finish(name_check *check, const char *extras) {
    const bool all_seen = check->unseen.count == 0;
    if (!all_seen) {
        text known = {0};
        for (size_t i = 0; i < COLUMN_COUNT; i++) {
            text_join(&known, " ", COLUMNS[i].name);
        }
        complain("'%s' is neither a column nor a name in params. The columns are: %s %s",
                 check->unseen.items[0], known.bytes, extras);
        text_free(&known);
    }
    string_list_free(&check->unseen);
    return all_seen;
}
