/* How far two sets of repeated runs can differ by chance, by Welch's t-test. */
#ifndef ANALYSIS_NOISE_H
#define ANALYSIS_NOISE_H

#include <stddef.h>

typedef struct {
    const double *values; /* one for each run */
    size_t count;
    double least_variance; /* of one run, where that is known: a few runs can agree by luck */
} noise_series;

/* The difference of the means that chance alone exceeds, up or down, with probability `risk`.
 * NaN unless a side has two runs. A side with one is taken to vary as the other does. */
double noise_margin(noise_series before, noise_series after, double risk);
/* The same for a difference whose variance is known. */
double noise_known_margin(double variance, double risk);

/* The variance of the difference of two single runs. NaN unless a side has two runs. */
double noise_single_variance(noise_series before, noise_series after);
/* The runs that each side needs for a difference of this size to exceed its margin about four times
 * in five. 0 if that is over NOISE_MOST_REPETITIONS. */
enum { NOISE_MOST_REPETITIONS = 1000 };
unsigned noise_repetitions_needed(double single_variance, double difference, double risk);

#endif
