/* Growable arrays. A zeroed one is empty. The macros evaluate `v` more than once. */
#ifndef PROFTOP_BASE_VEC_H
#define PROFTOP_BASE_VEC_H

#include <string.h>

#include "proftop/base/mem.h"
#include "proftop/base/str.h"

#define VEC(type)                                                                                  \
    struct {                                                                                       \
        type *at;                                                                                  \
        size_t len, cap;                                                                           \
    }

typedef VEC(struct str) str_vec;
typedef VEC(uint32_t) id_vec;
typedef VEC(int64_t) weight_vec;

void *vec_grow(void *items, size_t *cap, size_t needed, size_t size)
    __attribute__((returns_nonnull));

/* Makes room for `extra` more items; afterwards `at` is not NULL. */
#define vec_reserve(v, extra)                                                                      \
    ((void)((v)->at && (v)->cap - (v)->len >= (extra)                                              \
                ? (v)->at                                                                          \
                : ((v)->at = vec_grow((v)->at, &(v)->cap, (v)->len + (extra), sizeof *(v)->at))))
#define vec_push(v, ...)                                                                           \
    (vec_reserve(v, 1), (void)((v)->at[(v)->len] = (__VA_ARGS__)), (void)(v)->len++)
#define vec_append(v, items, count)                                                                \
    (vec_reserve(v, count),                                                                        \
     (void)((count) ? memcpy((v)->at + (v)->len, items, (count) * sizeof *(v)->at) : NULL),        \
     (void)((v)->len += (count)))
#define vec_last(v) ((v)->at[(v)->len - 1])
#define vec_sort(v, compare)                                                                       \
    ((v)->len > 1 ? qsort((v)->at, (v)->len, sizeof *(v)->at, compare) : (void)0)
#define vec_release(v) (free((v)->at), (void)((v)->at = NULL), (void)((v)->len = (v)->cap = 0))

#endif
