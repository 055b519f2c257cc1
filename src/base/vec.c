#include "proftop/base/vec.h"

void *vec_grow(void *items, size_t *cap, size_t needed, size_t size)
{
    *cap = MAX(MAX(needed, *cap * 2), 8);
    return mem_resize(items, *cap, size);
}
