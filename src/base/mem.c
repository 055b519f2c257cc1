#include "proftop/base/mem.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

enum {
    LARGE_BYTES = 2 << 20
};

static void (*exhaustion_cleanup)(void);

void mem_on_exhaustion(void (*cleanup)(void))
{
    exhaustion_cleanup = cleanup;
}

void mem_exhausted(void)
{
    if (exhaustion_cleanup)
        exhaustion_cleanup();
    fputs("proftop: out of memory\n"
          "  raise the memory limit, or open the profile on a larger machine\n",
          stderr);
    _exit(2);
}

/* Page faults are a large part of loading a big profile; huge pages avoid most of them. */
static void *prefer_huge_pages(void *block, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    if (bytes >= LARGE_BYTES) {
        size_t into_page = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
        (void)madvise((char *)block - into_page, bytes + into_page, MADV_HUGEPAGE);
    }
#else
    (void)bytes;
#endif
    return block;
}

void mem_tune(void)
{
#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
    /* Small tables then reuse one heap of huge pages, and do not each fault in their own. */
    enum {
        HEAP_STEP = 32 << 20
    };
    mallopt(M_MMAP_THRESHOLD, LARGE_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * HEAP_STEP);
    mallopt(M_TOP_PAD, HEAP_STEP);
    mallopt(M_ARENA_MAX, 1);
    char *first = malloc(LARGE_BYTES / 2);
    if (first)
        prefer_huge_pages(first, HEAP_STEP);
    free(first);
#endif
}

static size_t byte_count(size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        mem_exhausted();
    return MAX(bytes, 1);
}

void *mem_alloc(size_t count, size_t size)
{
    size_t bytes = byte_count(count, size);
    void *block = calloc(bytes, 1);
    if (!block)
        mem_exhausted();
    return prefer_huge_pages(block, bytes);
}

void *mem_resize(void *block, size_t count, size_t size)
{
    size_t bytes = byte_count(count, size);
    block = realloc(block, bytes);
    if (!block)
        mem_exhausted();
    return prefer_huge_pages(block, bytes);
}
