#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/help.h"

bool option_flag(const option *self, const char *value, text *problem) {
    (void)value, (void)problem;
    *(bool *)self->target = true;
    return true;
}

bool option_string(const option *self, const char *value, text *problem) {
    (void)problem;
    *(const char **)self->target = value;
    return true;
}

bool option_each(const option *self, const char *value, text *problem) {
    (void)problem;
    string_list_add(self->target, value);
    return true;
}

bool option_words(const option *self, const char *value, text *problem) {
    string_list_split(self->target, value, LIST_SEPARATORS);
    text_add(problem, "one or more names, separated by commas or spaces");
    return value[strspn(value, LIST_SEPARATORS)] != '\0';
}

bool option_count(const option *self, const char *value, text *problem) {
    char *end = NULL;
    errno = 0;
    const int64_t count = strtoll(value, &end, 10);
    *(int64_t *)self->target = count;
    text_printf(problem, "a whole number from %" PRId64 " to %" PRId64, self->least, self->most);
    return end != value && !*end && errno == 0 && count >= self->least && count <= self->most;
}

static bool parse_real(const char *value, double *real) {
    char *end = NULL;
    *real = strtod(value, &end);
    return end != value && !*end && isfinite(*real) && *real >= 0;
}

bool option_real(const option *self, const char *value, text *problem) {
    text_add(problem, "a number that is 0 or more, such as 5 or 0.001");
    return parse_real(value, self->target);
}

bool option_seconds(const option *self, const char *value, text *problem) {
    double seconds = 0;
    if (!parse_real(value, &seconds) || seconds > 1e9 || seconds * 1e9 < (double)self->least) {
        text_printf(problem, "a number of seconds%s, such as 30 or 0.5",
                    self->least > 0 ? " above 0" : "");
        return false;
    }
    *(int64_t *)self->target = llround(seconds * 1e9);
    return true;
}

enum { MOST_OPTIONS = 96, FIRST_LONG_CODE = 256 };

// A command's tables in the form that getopt_long wants.
typedef struct {
    option entries[MOST_OPTIONS];
    size_t count;
    struct option longs[MOST_OPTIONS + 1];
    text letters;
} option_index;

static void index_options(option_index *index, const option *options) {
    for (const option *o = options; o->name && index->count < MOST_OPTIONS; o++) {
        const int argument = o->value_name ? required_argument : no_argument;
        const int code = o->letter ? o->letter : FIRST_LONG_CODE + (int)index->count;
        index->longs[index->count] = (struct option){o->name, argument, NULL, code};
        index->entries[index->count++] = *o;
        if (o->letter) {
            text_printf(&index->letters, "%c%s", o->letter, o->value_name ? ":" : "");
        }
    }
}

static const option *option_with_code(const option_index *index, int code) {
    for (size_t i = 0; i < index->count; i++) {
        if (index->longs[i].val == code) {
            return &index->entries[i];
        }
    }
    return NULL;
}

// How many letters two names share at their starts and ends, less those they do not share.
static int likeness(const char *a, const char *b) {
    const int a_length = (int)strlen(a);
    const int b_length = (int)strlen(b);
    const int shorter = MIN(a_length, b_length);
    int head = 0;
    int tail = 0;
    while (head < shorter && tolower((unsigned char)a[head]) == b[head]) {
        head++;
    }
    while (head + tail < shorter && a[a_length - 1 - tail] == b[b_length - 1 - tail]) {
        tail++;
    }
    return 3 * (head + tail) - MAX(a_length, b_length);
}

static _Noreturn void refuse_unknown(const command_line *command, const option_index *index,
                                     const char *typed) {
    char *const name = duplicate(typed);
    name[strcspn(name, "=")] = '\0';
    const option *nearest = NULL;
    int best = 1;
    for (size_t i = 0; i < index->count; i++) {
        const int score = likeness(name + strspn(name, "-"), index->entries[i].name);
        if (score > best) {
            best = score;
            nearest = &index->entries[i];
        }
    }
    if (nearest) {
        die(EXIT_BAD_INPUT, "unknown option %s. Did you mean --%s%s%s?", name, nearest->name,
            nearest->value_name ? " " : "", nearest->value_name ? nearest->value_name : "");
    }
    die(EXIT_BAD_INPUT, "unknown option %s. `%s --help` lists the options.", name, command->name);
}

static bool is_spelled_out(const char *typed, const option *o) {
    return strncmp(typed, "--", 2) != 0 || strcspn(typed + 2, "=") == strlen(o->name);
}

// Handles the option that getopt_long found in the argument `typed`.
static void apply(const command_line *command, const option_index *index, int code,
                  const char *typed) {
    const option *const o = option_with_code(index, code == '?' || code == ':' ? optopt : code);
    // Abbreviations are refused: a later option would make a script's one ambiguous.
    if (!o || !is_spelled_out(typed, o)) {
        refuse_unknown(command, index, typed);
    }
    if (code == ':') {
        die(EXIT_BAD_INPUT, "--%s needs a value: %s. %s", o->name, o->value_name, o->help);
    }
    if (!o->parse) {
        const char *const form = strchr(typed, '=');
        help_answer(command, o->name, form ? form + 1 : "text");
    }
    if (code == '?') {
        die(EXIT_BAD_INPUT, "--%s takes no value", o->name);
    }
    text problem = {0};
    if (!o->parse(o, optarg, &problem)) {
        die(EXIT_BAD_INPUT, "--%s takes %s, not '%.200s'", o->name, text_string(&problem), optarg);
    }
    text_free(&problem);
}

string_list command_line_parse(const command_line *command, int argc, char **argv) {
    option_index index = {0};
    text_add(&index.letters, "-:"); // operands in order; a missing value is told apart
    for (const option_group *group = command->groups; group->options; group++) {
        index_options(&index, group->options);
    }
    index_options(&index, HELP_OPTIONS);

    string_list operands = {0};
    opterr = 0;
    optind = 1; // `clsweep ab` parses a second command line
    while (optind < argc) {
        const char *const typed = argv[optind];
        if (command->operands && typed[0] == '-' && isdigit((unsigned char)typed[1])) {
            string_list_add(&operands, argv[optind++]); // a negative number
            continue;
        }
        const int code = getopt_long(argc, argv, index.letters.bytes, index.longs, NULL);
        if (code == -1) {
            break;
        }
        if (code == 1) {
            string_list_add(&operands, optarg);
        } else {
            apply(command, &index, code, typed);
        }
    }
    while (optind < argc) {
        string_list_add(&operands, argv[optind++]);
    }
    text_free(&index.letters);
    if (!command->operands && operands.count > 0) {
        die(EXIT_BAD_INPUT, "unexpected argument '%s'. `%s --help` lists the options.",
            operands.items[0], command->name);
    }
    return operands;
}
