#include "expression/list.h"

#include <stdlib.h>
#include <string.h>

static bool parse_value(const char *string, const list_rules *rules, int64_t *value) {
    double share = 0;
    if (rules->whole && percent_parse(string, &share)) {
        // A share of the memory names no exact size, so it may as well be whole pages.
        *value = (int64_t)(MIN(share, 1000) / 100 * (double)rules->whole) / 4096 * 4096;
    } else if (rules->large && strcasecmp(string, "large") == 0) {
        *value = rules->large;
    } else if (rules->most_local && strcasecmp(string, "auto") == 0) {
        *value = 0;
    } else if (!number_parse(string, value)) {
        return false;
    }
    return *value >= rules->least && *value <= rules->most;
}

static void add_run(number_list *list, int64_t first, int64_t last, int64_t step, bool multiplies) {
    int64_t count = 1;
    if (multiplies) {
        for (int64_t value = first; value <= last / step; value *= step) {
            count++;
        }
    } else {
        count = saturating_sum((last - first) / step, 1);
    }
    const int64_t end = saturating_sum(list_count(list), count);
    list->runs = reallocate(list->runs, list->run_count + 1, sizeof *list->runs);
    list->runs[list->run_count++] = (list_run){first, step, multiplies, end};
}

void list_add_counting(number_list *list, int64_t count) {
    add_run(list, 0, count - 1, 1, false);
}

static bool parse_range(number_list *list, char *item, char *dots, const list_rules *rules) {
    char *const sign = strpbrk(dots, "+*");
    const bool multiplies = !sign || *sign == '*';
    int64_t step = 2;
    if (sign && (!number_parse(sign + 1, &step) || step < (multiplies ? 2 : 1))) {
        return false;
    }
    *(sign ? sign : dots) = '\0';
    *dots = '\0';
    int64_t first = 0;
    int64_t last = 0;
    if (!parse_value(item, rules, &first) || !parse_value(dots + 2, rules, &last) || first > last ||
        (multiplies && first < 0)) {
        return false;
    }
    if (multiplies && first == 0) {
        add_run(list, 0, 0, 1, false);
        first = 1;
    }
    if (first <= last) {
        add_run(list, first, last, step, multiplies);
    }
    return true;
}

static bool parse_item(number_list *list, char *item, const list_rules *rules) {
    const bool all = strcasecmp(item, "all") == 0;
    char *const dots = strstr(item, "..");
    int64_t value = 0;
    if (rules->words && all) {
        for (const char *space = rules->words; (space = strchr(space, ' ')); space++) {
            value++;
        }
        add_run(list, 0, value, 1, false);
    } else if (rules->words) {
        value = choice_index(rules->words, item);
        add_run(list, value, value, 1, false);
        return value >= 0;
    } else if (rules->most_local && all) {
        add_run(list, 1, rules->most_local, 2, true);
    } else if (dots) {
        return parse_range(list, item, dots, rules);
    } else if (parse_value(item, rules, &value)) {
        add_run(list, value, value, 1, false);
    } else {
        return false;
    }
    return true;
}

bool list_parse(number_list *list, const char *string, const list_rules *rules) {
    string_list items = {0};
    string_list_split(&items, string, LIST_SEPARATORS);
    bool valid = items.count > 0;
    for (size_t i = 0; valid && i < items.count; i++) {
        valid = parse_item(list, items.items[i], rules);
    }
    string_list_free(&items);
    return valid;
}

int64_t list_count(const number_list *list) {
    return list->run_count > 0 ? list->runs[list->run_count - 1].end : 0;
}

int64_t list_at(const number_list *list, int64_t index) {
    size_t low = 0;
    for (size_t high = list->run_count - 1; low < high;) {
        const size_t middle = (low + high) / 2;
        if (list->runs[middle].end > index) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    const list_run *const run = &list->runs[low];
    index -= low > 0 ? run[-1].end : 0;
    if (!run->multiplies) {
        return run->first + index * run->step;
    }
    int64_t value = run->first;
    while (index-- > 0) {
        value *= run->step;
    }
    return value;
}

void list_free(number_list *list) {
    free(list->runs);
    *list = (number_list){0};
}
