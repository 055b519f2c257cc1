/* Heap allocation that cannot fail: without memory the process ends with a message. */
#ifndef PROFTOP_BASE_MEM_H
#define PROFTOP_BASE_MEM_H

#include <stdlib.h>

#include "proftop/base/common.h"

/* Zeroed memory for `count` items. Release it with free(). */
void *mem_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *mem_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* Sets the allocator up for a short, allocation-heavy run. Call it first, or not at all. */
void mem_tune(void);

/* Reports that memory ran out and exits with status 2. */
_Noreturn void mem_exhausted(void);
/* `cleanup` runs before that report, so that the terminal can be restored first. */
void mem_on_exhaustion(void (*cleanup)(void));

#endif
