/* A hash index: it maps hashes to the dense ids of keys that its owner stores.
 *
 *     struct hash_probe probe = hash_index_probe(&index, hash);
 *     while ((id = hash_index_next(&index, &probe)) != ID_NONE)
 *         if (key_of(id) is the one wanted) return id;
 *     hash_index_insert(&index, &probe, new_id);
 */
#ifndef PROFTOP_BASE_HASH_H
#define PROFTOP_BASE_HASH_H

#include "proftop/base/common.h"

/* Both are seeded per process, so that a file cannot be built to collide. */
uint32_t hash_bytes(const void *bytes, size_t len);
uint32_t hash_number(uint64_t number);

struct hash_slot {
    uint32_t hash;
    uint32_t id_plus_one; /* 0 in a free slot */
};

/* A zeroed index is empty. */
struct hash_index {
    struct hash_slot *slots;
    size_t mask, count;
};

struct hash_probe {
    size_t slot;
    uint32_t hash;
};

static inline struct hash_probe hash_index_probe(const struct hash_index *index, uint32_t hash)
{
    return (struct hash_probe){hash & index->mask, hash};
}

static inline uint32_t hash_index_next(const struct hash_index *index, struct hash_probe *probe)
{
    while (index->slots && index->slots[probe->slot].id_plus_one) {
        struct hash_slot slot = index->slots[probe->slot];
        probe->slot = (probe->slot + 1) & index->mask;
        if (slot.hash == probe->hash)
            return slot.id_plus_one - 1;
    }
    return ID_NONE;
}

static inline void hash_index_prefetch(const struct hash_index *index, uint32_t hash)
{
    if (index->slots)
        __builtin_prefetch(&index->slots[hash & index->mask]);
}

/* `probe` must have run to its end. */
void hash_index_insert(struct hash_index *index, const struct hash_probe *probe, size_t id);
void hash_index_reserve(struct hash_index *index, size_t count);
void hash_index_release(struct hash_index *index);

#endif
