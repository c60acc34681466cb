#include "compare/student.h"

#include <math.h>

// Past this the distribution is as good as normal, and stopping here errs towards doubt.
#define MOST_FREEDOM 400
#define HALF_PI 1.57079632679489661923

// The finite series for whole degrees of freedom (Abramowitz and Stegun, 26.7.3 and 26.7.4).
double student_tail(double t, double freedom) {
    const int whole = (int)fmin(freedom, MOST_FREEDOM);
    const double angle = atan(t / sqrt(whole));
    const double cosine = cos(angle);
    double term = whole % 2 ? cosine : 1;
    double sum = 0;
    for (int power = whole % 2; power <= whole - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return (1 - (whole % 2 ? (angle + sin(angle) * sum) / HALF_PI : sin(angle) * sum)) / 2;
}

// Where a function that falls from `low` to `high` has the value `wanted`.
static double bisect(double (*falling)(double x, double other), double other, double wanted,
                     double low, double high) {
    while (high > low * (1 + 1e-5)) {
        const double middle = sqrt(low * high);
        *(falling(middle, other) > wanted ? &low : &high) = middle;
    }
    return high;
}

double student_quantile(double tail, double freedom) {
    return bisect(student_tail, freedom, tail, 1e-3, 1e9);
}

// These two are the digamma and trigamma functions, as differences of lgamma.
double log_variance_mean(double freedom) {
    const double x = freedom / 2;
    const double step = x / 1000;
    return (lgamma(x + step) - lgamma(x - step)) / (2 * step) - log(x);
}

double log_variance_variance(double freedom) {
    const double x = freedom / 2;
    const double step = x / 1000;
    return (lgamma(x + step) - 2 * lgamma(x) + lgamma(x - step)) / (step * step);
}

static double variance_at(double freedom, double unused) {
    (void)unused;
    return log_variance_variance(freedom);
}

double log_variance_freedom(double variance, double most) {
    return bisect(variance_at, 0, variance, 1e-3, most);
}
