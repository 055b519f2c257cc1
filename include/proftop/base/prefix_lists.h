/* Lists of ids, each kept as the length of the start that it shares with the list before, and the
 * tail that follows. In sorted order they are a prefix tree laid out flat: a pass over the tails
 * meets each common prefix once. A zeroed value holds none. */
#ifndef PROFTOP_BASE_PREFIX_LISTS_H
#define PROFTOP_BASE_PREFIX_LISTS_H

#include "proftop/base/lists.h"

struct prefix_list {
    uint32_t shared;
    uint32_t end; /* of its tail in `tails` */
};

struct prefix_lists {
    id_vec tails;
    VEC(struct prefix_list) lists;
    id_vec sources; /* by list: the one whose tail has its last shared item */
    uint32_t longest;
};

static inline uint32_t prefix_lists_count(const struct prefix_lists *l)
{
    return (uint32_t)l->lists.len;
}

static inline uint32_t prefix_lists_shared(const struct prefix_lists *l, uint32_t id)
{
    assert(l->lists.at);
    return l->lists.at[id].shared;
}

static inline struct ids prefix_lists_tail(const struct prefix_lists *l, uint32_t id)
{
    assert(l->lists.at);
    uint32_t start = id ? l->lists.at[id - 1].end : 0;
    return (struct ids){l->tails.at + start, l->lists.at[id].end - start};
}

static inline uint32_t prefix_lists_length(const struct prefix_lists *l, uint32_t id)
{
    return prefix_lists_shared(l, id) + (uint32_t)prefix_lists_tail(l, id).len;
}

/* `index` is less than the list's length. */
static inline uint32_t prefix_lists_item(const struct prefix_lists *l, uint32_t id, uint32_t index)
{
    while (index < prefix_lists_shared(l, id))
        id = l->sources.at[id];
    return prefix_lists_tail(l, id).at[index - prefix_lists_shared(l, id)];
}

/* Makes room for about this many more lists, and items of their tails. */
void prefix_lists_reserve(struct prefix_lists *l, size_t lists, size_t items);
/* Ends a list: the first `shared` items of the one before, then those pushed on `tails` since. */
void prefix_lists_close(struct prefix_lists *l, uint32_t shared);
/* Adds all of `from`, with each item replaced by its entry in `map` unless that is NULL. */
void prefix_lists_append(struct prefix_lists *l, const struct prefix_lists *from,
                         const uint32_t *map);
void prefix_lists_release(struct prefix_lists *l);

/* Replaces `out` with a list. */
void prefix_lists_get(const struct prefix_lists *l, uint32_t id, id_vec *out);
/* The same but faster, when `out` holds the list before this one. */
void prefix_lists_advance(const struct prefix_lists *l, uint32_t id, id_vec *out);

/* Sets a byte of `out` for each list: true if it has an item that is not 0 in `marks`. */
void prefix_lists_mark(const struct prefix_lists *l, const uint8_t *marks, uint8_t *out);
/* Adds the weight of each list to the sum of each of its items. Lists from `end` on count as 0, and
 * those before `first` must be 0. Sums wrap around. */
void prefix_lists_spread(const struct prefix_lists *l, const int64_t *weights, uint32_t first,
                         uint32_t end, uint64_t *sums);

#endif
