/* Small definitions that every layer uses. */
#ifndef PROFTOP_BASE_COMMON_H
#define PROFTOP_BASE_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Tables are indexed by dense 32-bit ids. This one refers to nothing. */
#define ID_NONE UINT32_MAX

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* `low` wins when the range is empty. */
#define CLAMP(value, low, high) MAX(low, MIN(value, high))
/* -1, 0 or 1, for comparison functions. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Defined for every weight, since a profile whose sums do not fit is refused. */
static inline int64_t magnitude(int64_t weight)
{
    return weight < 0 ? -weight : weight;
}

/* For sums that may count a sample more than once, and so are not bounded by the total. */
static inline void saturating_add(int64_t *sum, int64_t value)
{
    if (__builtin_add_overflow(*sum, value, sum) || *sum == INT64_MIN)
        *sum = value < 0 ? -INT64_MAX : INT64_MAX;
}

#endif
