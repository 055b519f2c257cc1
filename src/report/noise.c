#include "proftop/report/noise.h"

#include <math.h>

/* Byar's approximation to a limit of the exact Poisson interval. */
static double poisson_limit(double count, double z)
{
    return count * pow(1 - 1 / (9 * count) + z / (3 * sqrt(count)), 3);
}

static int64_t to_weight(double value)
{
    return value < 0x1p63 ? llround(value) : INT64_MAX;
}

struct interval noise_interval(int64_t weight, int64_t samples)
{
    const double z = 1.959964;
    double count = (double)samples;
    double tick = (double)weight / count;
    return (struct interval){to_weight(poisson_limit(count, -z) * tick),
                             to_weight(poisson_limit(count + 1, z) * tick)};
}
