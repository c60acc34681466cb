#include "search/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIT_STEPS = 12 };
#define LEAST_NOISE 1e-4 // keeps the factor well conditioned
#define AT(matrix, row, column) (matrix)[(row)*MOST_MEMBERS + (column)]

static size_t noise_index(const model *m) {
    return 2 * m->dimensions;
}

// Each logarithm has a standard normal prior around this. Two unrelated points then correlate by
// about 1/e however many dimensions there are, and a hundredth of the variance is noise.
static double expected_log(const model *m, size_t index) {
    return index == noise_index(m) ? log(0.01) : -log((double)m->dimensions);
}

static void set_log(model *m, size_t index, double value) {
    m->logs[index] = value;
    m->weights[index] = (float)exp(value);
}

model model_make(size_t dimensions) {
    model m = {
        .dimensions = dimensions,
        .logs = allocate(2 * dimensions + 1, sizeof *m.logs),
        .weights = allocate(2 * dimensions + 1, sizeof *m.weights),
        .places = allocate(MOST_MEMBERS * dimensions, sizeof *m.places),
        .factor = allocate((size_t)MOST_MEMBERS * MOST_MEMBERS, sizeof *m.factor),
    };
    for (size_t i = 0; i <= noise_index(&m); i++) {
        set_log(&m, i, expected_log(&m, i));
    }
    return m;
}

void model_free(model *m) {
    free(m->logs);
    free(m->weights);
    free(m->places);
    free(m->factor);
}

static const float *place_of(const model *m, size_t member) {
    return m->places + member * m->dimensions;
}

void model_correlate(const model *m, size_t member, const float *places, size_t stride,
                     size_t count, float *out) {
    memset(out, 0, count * sizeof *out);
    for (size_t d = 0; d < m->dimensions; d++) {
        const float here = place_of(m, member)[d];
        const float a = m->weights[2 * d];
        const float b = m->weights[2 * d + 1];
        const float *const there = places + d * stride;
        for (size_t i = 0; i < count; i++) {
            out[i] -= (there[i] != here ? a : 0) + b * fabsf(there[i] - here);
        }
    }
    for (size_t i = 0; i < count; i++) {
        out[i] = expf(out[i]);
    }
}

static double correlation(const model *m, size_t a, size_t b) {
    float found = 0;
    model_correlate(m, a, place_of(m, b), 1, 1, &found);
    return found;
}

static double dot(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

static void factor_row(model *m, size_t i) {
    double *const row = &AT(m->factor, i, 0);
    for (size_t j = 0; j < i; j++) {
        row[j] = (correlation(m, i, j) - dot(row, &AT(m->factor, j, 0), j)) / AT(m->factor, j, j);
    }
    row[i] = sqrt(fmax(1 + m->weights[noise_index(m)] - dot(row, row, i), LEAST_NOISE));
}

void model_add(model *m, const float *place) {
    memcpy(m->places + m->count * m->dimensions, place, m->dimensions * sizeof *place);
    factor_row(m, m->count++);
}

evidence model_weigh(const model *m, const double *scores) {
    evidence e = {.best = -INFINITY};
    size_t known = 0;
    for (size_t i = 0; i < m->count; i++) {
        const double *const row = &AT(m->factor, i, 0);
        const double predicted = dot(row, e.surprises, i);
        const double score = isnan(scores[i]) ? predicted : scores[i];
        e.surprises[i] = (score - predicted) / row[i];
        e.best = fmax(e.best, score);
        known += isnan(scores[i]) ? 0 : 1;
    }
    // Scores have a variance of 1, which counts as one observation: equal scores then still leave
    // something to explore.
    e.deviation = sqrt((1 + dot(e.surprises, e.surprises, m->count)) / (double)(1 + known));
    return e;
}

// Row i of `out` becomes column i of the factor's inverse, which starts on the diagonal.
static void invert_factor(const model *m, double *out) {
    for (size_t i = 0; i < m->count; i++) {
        double *const column = &AT(out, i, 0);
        for (size_t j = i; j < m->count; j++) {
            column[j] =
                ((j == i) - dot(&AT(m->factor, j, i), column + i, j - i)) / AT(m->factor, j, j);
        }
    }
}

// The derivative of the log posterior by each of m->logs.
static void find_slopes(const model *m, const double *scores, double *inverse, double *slopes) {
    const evidence e = model_weigh(m, scores);
    const size_t n = m->count;
    invert_factor(m, inverse);
    double alpha[MOST_MEMBERS];
    memset(slopes, 0, (noise_index(m) + 1) * sizeof *slopes);
    for (size_t i = 0; i < n; i++) {
        const double *const column = &AT(inverse, i, i);
        alpha[i] = dot(column, e.surprises + i, n - i) / e.deviation;
        slopes[noise_index(m)] += (alpha[i] * alpha[i] - dot(column, column, n - i)) / 2;
        for (size_t j = 0; j < i; j++) {
            const double pull = (alpha[i] * alpha[j] - dot(column, &AT(inverse, j, i), n - i)) *
                                correlation(m, i, j);
            for (size_t d = 0; d < m->dimensions; d++) {
                const float distance = fabsf(place_of(m, i)[d] - place_of(m, j)[d]);
                slopes[2 * d] -= distance > 0 ? pull : 0;
                slopes[2 * d + 1] -= distance * pull;
            }
        }
    }
    for (size_t i = 0; i <= noise_index(m); i++) {
        slopes[i] = slopes[i] * m->weights[i] - (m->logs[i] - expected_log(m, i));
    }
}

void model_fit(model *m, const double *scores) {
    // Rprop: each logarithm moves by its own step, which grows while its slope keeps its sign.
    const size_t count = noise_index(m) + 1;
    double *const inverse = allocate((size_t)MOST_MEMBERS * MOST_MEMBERS, sizeof *inverse);
    double *const slopes = allocate(count, sizeof *slopes);
    double *const steps = allocate(count, sizeof *steps);
    for (int round = 0; round < FIT_STEPS; round++) {
        find_slopes(m, scores, inverse, slopes);
        for (size_t i = 0; i < count; i++) {
            const double growth = steps[i] * slopes[i] > 0 ? 1.2 : 0.5;
            steps[i] = copysign(round == 0 ? 0.2 : growth * steps[i], slopes[i]);
            set_log(m, i, m->logs[i] + steps[i]);
        }
        for (size_t i = 0; i < m->count; i++) {
            factor_row(m, i);
        }
    }
    free(steps);
    free(slopes);
    free(inverse);
}
