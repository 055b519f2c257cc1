#include "check.h"

void assert_text(struct str actual, const char *expected)
{
    if (!str_is(actual, expected))
        fail_msg("\"%.*s\" is not \"%s\"", STR_ARG(actual), expected);
}

void assert_buf(struct buf *actual, const char *expected)
{
    assert_text(buf_str(actual), expected);
    buf_release(actual);
}

bool read_nothing(const char *path, size_t limit, struct buf *out, struct error *err)
{
    (void)path, (void)limit, (void)out;
    return error_set(err, "no files here");
}

uint64_t random_bits(struct random *r)
{
    uint64_t z = r->state += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

uint32_t random_below(struct random *r, size_t limit)
{
    return (uint32_t)(random_bits(r) % limit);
}

bool random_one_in(struct random *r, uint32_t odds)
{
    return random_below(r, odds) == 0;
}
