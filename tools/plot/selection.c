#include "plot/selection.h"

#include <string.h>

#include "dataset/point.h"

selection selection_take(selection *rest, int (*order)(const result *, const result *)) {
    selection taken = {rest->items, 0};
    while (taken.count < rest->count &&
           order(&rest->items[taken.count]->row, &rest->items[0]->row) == 0) {
        taken.count++;
    }
    rest->items += taken.count;
    rest->count -= taken.count;
    return taken;
}

const measurement *selection_best(selection s) {
    const measurement *best = s.items[0];
    for (size_t i = 1; i < s.count; i++) {
        best = measurement_beats(s.items[i], best) ? s.items[i] : best;
    }
    return best;
}

selection selection_of_benchmark(selection s, const char *benchmark) {
    while (s.count > 0) {
        const selection next = selection_take(&s, order_benchmarks);
        if (strcmp(next.items[0]->row.benchmark, benchmark) == 0) {
            return next;
        }
    }
    return s;
}
