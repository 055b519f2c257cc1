#include "proftop/base/clock.h"

#include <ctype.h>
#include <time.h>

static int64_t read_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

int64_t clock_monotonic_ms(void)
{
    return read_ms(CLOCK_MONOTONIC);
}

int64_t clock_unix_ms(void)
{
    return read_ms(CLOCK_REALTIME);
}

static bool take_number(struct str *text, double *number)
{
    bool any = false;
    double place = 0; /* of the next digit, once past the point */
    for (*number = 0; text->len; *text = str_tail(*text, 1)) {
        char c = text->ptr[0];
        if (c == '.' && place == 0) {
            place = 0.1;
        } else if (isdigit((unsigned char)c)) {
            *number = place > 0 ? *number + (c - '0') * place : *number * 10 + (c - '0');
            place /= 10;
            any = true;
        } else {
            break;
        }
    }
    return any;
}

static bool take_unit(struct str *text, double *ms)
{
    static const struct {
        const char *name;
        double ms;
    } units[] = {{"ms", 1}, {"s", 1e3}, {"min", 6e4}, {"m", 6e4}, {"h", 36e5}, {"d", 864e5}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (str_starts(*text, units[i].name)) {
            *text = str_tail(*text, str_of(units[i].name).len);
            *ms = units[i].ms;
            return true;
        }
    }
    return false;
}

bool duration_parse(struct str text, int64_t *ms)
{
    const double longest = 1e12; /* 31 years, which still fits as nanoseconds */
    double sum = 0;
    bool first = true;
    do {
        double number;
        double unit = 1e3;
        if (!take_number(&text, &number) || !((first && text.len == 0) || take_unit(&text, &unit)))
            return false;
        sum += number * unit;
        first = false;
    } while (text.len);
    if (sum > longest)
        return false;
    *ms = (int64_t)(sum + 0.5);
    return true;
}
