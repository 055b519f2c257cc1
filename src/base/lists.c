#include "proftop/base/lists.h"

uint32_t lists_close(struct lists *l)
{
    if (l->ends.len >= INT32_MAX)
        mem_exhausted();
    if (!l->items.at)
        vec_reserve(&l->items, 1);
    vec_push(&l->ends, l->items.len);
    return lists_count(l) - 1;
}

uint32_t lists_add(struct lists *l, struct ids list)
{
    vec_append(&l->items, list.at, list.len);
    return lists_close(l);
}

uint32_t lists_intern(struct lists *l, struct hash_index *index, struct ids list)
{
    size_t bytes = list.len * sizeof *list.at;
    struct hash_probe probe = hash_index_probe(index, hash_bytes(list.at, bytes));
    uint32_t id;
    while ((id = hash_index_next(index, &probe)) != ID_NONE) {
        struct ids known = lists_get(l, id);
        if (known.len == list.len && (bytes == 0 || memcmp(known.at, list.at, bytes) == 0))
            return id;
    }
    hash_index_insert(index, &probe, l->ends.len);
    return lists_add(l, list);
}

void lists_or(const struct lists *l, const uint8_t *bits, uint8_t *out)
{
    const uint32_t *items = l->items.at;
    size_t at = 0;
    for (size_t i = 0; i < l->ends.len; i++) {
        size_t end = l->ends.at[i];
        unsigned found = 0;
        for (; at + 4 <= end; at += 4)
            found |= (unsigned)(bits[items[at]] | bits[items[at + 1]] | bits[items[at + 2]] |
                                bits[items[at + 3]]);
        for (; at < end; at++)
            found |= bits[items[at]];
        out[i] = (uint8_t)found;
    }
}

void lists_release(struct lists *l)
{
    vec_release(&l->items);
    vec_release(&l->ends);
}
