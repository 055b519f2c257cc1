/* Memory that is released all at once. A zeroed arena is empty. */
#ifndef PROFTOP_BASE_ARENA_H
#define PROFTOP_BASE_ARENA_H

#include "proftop/base/buf.h"

struct arena {
    struct arena_block *block;
};

/* Zeroed memory for `count` items, aligned for any type. */
void *arena_alloc(struct arena *a, size_t count, size_t size) __attribute__((returns_nonnull));

/* These three end their result with a NUL that `len` does not count. */
struct str arena_str(struct arena *a, struct str text);
struct str arena_printf(struct arena *a, const char *format, ...) PRINTF_LIKE(2, 3);
/* Moves the text out of `b`, which is released. */
struct str arena_take(struct arena *a, struct buf *b);
/* Invalidates every allocation, and keeps one block for reuse. */
void arena_reset(struct arena *a);
void arena_release(struct arena *a);

#endif
