#include "measure/statistics.h"

#include <math.h>
#include <stdlib.h>

static int compare_times(const void *a, const void *b) {
    const int64_t first = *(const int64_t *)a;
    const int64_t second = *(const int64_t *)b;
    return ORDER(first, second);
}

statistics statistics_of(int64_t *times, size_t count) {
    qsort(times, count, sizeof *times, compare_times);
    const double n = (double)count;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += (double)times[i];
    }
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        squares += ((double)times[i] - sum / n) * ((double)times[i] - sum / n);
    }
    // The number of samples below the true median is binomial: n/2 give or take 1.96 sqrt(n)/2.
    const size_t rank = (size_t)MAX(1, floor(n / 2 + 0.5 - 0.98 * sqrt(n)));
    const int64_t lower_middle = times[(count - 1) / 2];
    return (statistics){
        .median_ns = lower_middle + (times[count / 2] - lower_middle + 1) / 2,
        .ci_low_ns = count > 1 ? times[rank - 1] : ABSENT,
        .ci_high_ns = count > 1 ? times[count - rank] : ABSENT,
        .min_ns = times[0],
        .p95_ns = times[(95 * count + 99) / 100 - 1],
        .mean_ns = llround(sum / n),
        .stddev_ns = count > 1 ? llround(sqrt(squares / (n - 1))) : ABSENT,
        .samples = (int64_t)count,
    };
}

double statistics_spread(const statistics *of) {
    if (of->ci_low_ns == ABSENT || of->median_ns == 0) {
        return 0;
    }
    return (double)(of->ci_high_ns - of->ci_low_ns) / 2 / (double)of->median_ns;
}
