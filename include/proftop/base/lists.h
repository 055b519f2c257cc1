/* Many short lists of ids, stored end to end. A zeroed value holds none. */
#ifndef PROFTOP_BASE_LISTS_H
#define PROFTOP_BASE_LISTS_H

#include <assert.h>

#include "proftop/base/hash.h"
#include "proftop/base/vec.h"

struct ids {
    const uint32_t *at;
    size_t len;
};

struct lists {
    id_vec items;
    VEC(size_t) ends;
};

static inline uint32_t lists_count(const struct lists *l)
{
    return (uint32_t)l->ends.len;
}

static inline struct ids lists_get(const struct lists *l, uint32_t id)
{
    assert(l->ends.at);
    size_t start = id ? l->ends.at[id - 1] : 0;
    return (struct ids){l->items.at + start, l->ends.at[id] - start};
}

/* Ends a list made of the items pushed since the last one ended. Returns its id. */
uint32_t lists_close(struct lists *l);
uint32_t lists_add(struct lists *l, struct ids list);
/* Adds the list unless an equal one was added through the same `index`. */
uint32_t lists_intern(struct lists *l, struct hash_index *index, struct ids list);
/* For each list, the OR of `bits` over its items. */
void lists_or(const struct lists *l, const uint8_t *bits, uint8_t *out);
void lists_release(struct lists *l);

#endif
