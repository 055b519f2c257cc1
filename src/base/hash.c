#include "proftop/base/hash.h"

#include <string.h>
#include <time.h>

#include "proftop/base/mem.h"

static uint64_t seed[2];

static uint64_t mix(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
    __uint128_t product = (__uint128_t)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
    uint64_t product = (a ^ a >> 32) * (b | 1);
    return (product ^ product >> 29) + (b ^ b >> 32) * 0x9e3779b97f4a7c15U;
#endif
}

__attribute__((constructor)) static void choose_seed(void)
{
    struct timespec now = {0};
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION /* a fuzzer's run must repeat */
    const uintptr_t place = 1;
#else
    const uintptr_t place = (uintptr_t)&now;
    clock_gettime(CLOCK_REALTIME, &now);
#endif
    seed[0] = mix((uint64_t)now.tv_nsec ^ place, 0x9e3779b97f4a7c15U);
    seed[1] = mix(seed[0] ^ (uint64_t)now.tv_sec, 0xc2b2ae3d27d4eb4fU);
}

static uint32_t finish(uint64_t state)
{
    return (uint32_t)mix(state, 0x9e3779b97f4a7c15U);
}

uint32_t hash_bytes(const void *bytes, size_t len)
{
    const char *at = bytes;
    uint64_t state = seed[1] + len;
    uint64_t words[2] = {0};
    size_t left = len;
    for (; left > sizeof words; left -= sizeof words, at += sizeof words) {
        memcpy(words, at, sizeof words);
        state = mix(words[0] ^ seed[0], words[1] ^ state);
    }
    /* The last block overlaps the one before, which is faster than a copy of odd length. */
    if (len >= sizeof words)
        memcpy(words, at + left - sizeof words, sizeof words);
    else if (len)
        memcpy(words, at, len);
    return finish(mix(words[0] ^ seed[0], words[1] ^ state));
}

uint32_t hash_number(uint64_t number)
{
    return finish(mix(number ^ seed[0], 0xc2b2ae3d27d4eb4fU) ^ seed[1]);
}

static void place(struct hash_index *index, struct hash_slot slot, size_t from)
{
    while (index->slots[from & index->mask].id_plus_one)
        from++;
    index->slots[from & index->mask] = slot;
}

static bool has_room(size_t size, size_t count)
{
    return count < size / 4 * 3;
}

void hash_index_reserve(struct hash_index *index, size_t count)
{
    struct hash_index old = *index;
    size_t size = MAX(old.mask + 1, 64);
    while (!has_room(size, count))
        size *= 2;
    /* Written at once: a fresh page that is read first is faulted in twice. */
    index->slots = mem_resize(NULL, size, sizeof *index->slots);
    memset(index->slots, 0, size * sizeof *index->slots);
    index->mask = size - 1;
    for (size_t i = 0; old.slots && i <= old.mask; i++)
        if (old.slots[i].id_plus_one)
            place(index, old.slots[i], old.slots[i].hash);
    free(old.slots);
}

void hash_index_insert(struct hash_index *index, const struct hash_probe *probe, size_t id)
{
    if (id >= INT32_MAX)
        mem_exhausted();
    size_t from = probe->slot;
    if (!has_room(index->mask + 1, index->count)) {
        hash_index_reserve(index, index->count);
        from = probe->hash;
    }
    place(index, (struct hash_slot){probe->hash, (uint32_t)id + 1}, from);
    index->count++;
}

void hash_index_release(struct hash_index *index)
{
    free(index->slots);
    *index = (struct hash_index){0};
}
