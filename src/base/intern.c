#include "proftop/base/intern.h"

static uint32_t find_bytes(const struct intern *t, struct str key, struct hash_probe *probe)
{
    uint32_t id;
    while ((id = hash_index_next(&t->index, probe)) != ID_NONE)
        if (str_equal(intern_get(t, id), key))
            break;
    return id;
}

uint32_t intern_add_hashed(struct intern *t, struct str key, uint32_t hash)
{
    struct hash_probe probe = hash_index_probe(&t->index, hash);
    uint32_t id = find_bytes(t, key, &probe);
    if (id != ID_NONE)
        return id;
    hash_index_insert(&t->index, &probe, t->ends.len);
    vec_append(&t->bytes, key.ptr, key.len);
    vec_push(&t->ends, t->bytes.len);
    return intern_count(t) - 1;
}

uint32_t intern_add(struct intern *t, struct str key)
{
    return intern_add_hashed(t, key, hash_bytes(key.ptr, key.len));
}

uint32_t intern_find(const struct intern *t, struct str key)
{
    struct hash_probe probe = hash_index_probe(&t->index, hash_bytes(key.ptr, key.len));
    return find_bytes(t, key, &probe);
}

void intern_release(struct intern *t)
{
    vec_release(&t->bytes);
    vec_release(&t->ends);
    hash_index_release(&t->index);
}

static uint32_t find_number(const struct numbering *t, uint64_t key, struct hash_probe *probe)
{
    uint32_t id;
    while ((id = hash_index_next(&t->index, probe)) != ID_NONE)
        if (t->keys.at[id] == key)
            break;
    return id;
}

void numbering_reserve(struct numbering *t, size_t count)
{
    vec_reserve(&t->keys, count);
    hash_index_reserve(&t->index, count);
}

uint32_t numbering_add(struct numbering *t, uint64_t key)
{
    struct hash_probe probe = hash_index_probe(&t->index, hash_number(key));
    uint32_t id = find_number(t, key, &probe);
    if (id != ID_NONE)
        return id;
    hash_index_insert(&t->index, &probe, t->keys.len);
    vec_push(&t->keys, key);
    return (uint32_t)t->keys.len - 1;
}

uint32_t numbering_find(const struct numbering *t, uint64_t key)
{
    struct hash_probe probe = hash_index_probe(&t->index, hash_number(key));
    return find_number(t, key, &probe);
}

void numbering_release(struct numbering *t)
{
    vec_release(&t->keys);
    hash_index_release(&t->index);
}
