/* Student's distribution has a finite series for whole degrees of freedom (Abramowitz and Stegun,
 * 26.7.3 and 26.7.4), so Welch's are rounded down, which errs towards a wider margin. */
#include "analysis/diff/noise.h"

#include <math.h>

enum { MOST_DEGREES = 200, MOST_DEVIATIONS = 10, BISECTIONS = 50 };

/* A normal value lies under this many deviations four times in five. */
static const double power_deviations = 0.84;

static const double right_angle = 1.57079632679489661923;

/* The probability that |t| is under sqrt(degrees) * tan(angle). */
static double probability_within(double angle, unsigned degrees)
{
    double cosine = cos(angle), term = degrees % 2 ? cosine : 1, sum = 0;

    for (unsigned power = degrees % 2; power + 2 <= degrees; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return degrees % 2 ? (angle + sin(angle) * sum) / right_angle : sin(angle) * sum;
}

static double critical_t(double risk, unsigned degrees)
{
    double low = 0, high = right_angle;

    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;

        *(probability_within(middle, degrees) < 1 - risk ? &low : &high) = middle;
    }
    return sqrt(degrees) * tan(high);
}

double noise_known_margin(double variance, double risk)
{
    double low = 0, high = MOST_DEVIATIONS;

    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (low + high) / 2;

        *(erfc(middle / sqrt(2)) > risk ? &low : &high) = middle;
    }
    return high * sqrt(variance);
}

static double variance_of(noise_series series)
{
    double mean = 0, squares = 0;

    /* From the first value, so that equal ones give exactly 0. */
    for (size_t i = 0; i < series.count; i++)
        mean += (series.values[i] - series.values[0]) / (double)series.count;
    for (size_t i = 0; i < series.count; i++)
        squares += pow(series.values[i] - series.values[0] - mean, 2);
    return fmax(squares / (double)(series.count - 1), series.least_variance);
}

double noise_single_variance(noise_series before, noise_series after)
{
    if (before.count < 2 && after.count < 2)
        return NAN;
    return variance_of(before.count > 1 ? before : after) +
           variance_of(after.count > 1 ? after : before);
}

unsigned noise_repetitions_needed(double single_variance, double difference, double risk)
{
    for (unsigned runs = 2; runs <= NOISE_MOST_REPETITIONS; runs++) {
        double t = critical_t(risk, (unsigned)fmin(2.0 * runs - 2, MOST_DEGREES));

        if ((t + power_deviations) * sqrt(single_variance / runs) < fabs(difference))
            return runs;
    }
    return 0;
}

double noise_margin(noise_series before, noise_series after, double risk)
{
    if (before.count < 2 && after.count < 2)
        return NAN;

    double before_runs = (double)before.count, after_runs = (double)after.count;
    double a = variance_of(before.count > 1 ? before : after) / before_runs;
    double b = variance_of(after.count > 1 ? after : before) / after_runs;
    double degrees = before_runs + after_runs - 2;

    if (a + b == 0)
        return 0;
    if (before.count > 1 && after.count > 1)
        degrees = pow(a + b, 2) / (a * a / (before_runs - 1) + b * b / (after_runs - 1));
    return critical_t(risk, (unsigned)fmax(fmin(degrees + 1e-9, MOST_DEGREES), 1)) * sqrt(a + b);
}
