// Student's t distribution, and what a moderated t test needs to know of the logarithm of a
// variance.
#pragma once

// The chance of a value above `t`. `freedom` is at least 1, and is rounded down.
double student_tail(double t, double freedom);
// The value that has this `tail`, which is below a half.
double student_quantile(double tail, double freedom);

// The mean and the variance of log(s² / σ²), where s² has `freedom` degrees of freedom.
double log_variance_mean(double freedom);
double log_variance_variance(double freedom);
// The inverse of log_variance_variance, up to `most`.
double log_variance_freedom(double variance, double most);
