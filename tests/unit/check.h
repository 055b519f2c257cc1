/* cmocka, and what the unit tests add to it. */
#ifndef PROFTOP_TESTS_UNIT_CHECK_H
#define PROFTOP_TESTS_UNIT_CHECK_H

/* clang-format off */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
/* clang-format on */

#include "proftop/base/buf.h"
#include "proftop/base/error.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

void assert_text(struct str actual, const char *expected);
/* Also releases the buffer. */
void assert_buf(struct buf *actual, const char *expected);

/* A reader of source files that finds none. */
bool read_nothing(const char *path, size_t limit, struct buf *out, struct error *err);

/* A seeded generator, so that a failure can be repeated. */
struct random {
    uint64_t state;
};

uint64_t random_bits(struct random *r);
uint32_t random_below(struct random *r, size_t limit);
bool random_one_in(struct random *r, uint32_t odds);
#define RANDOM_PICK(r, array) ((array)[random_below(r, COUNT_OF(array))])

#endif
