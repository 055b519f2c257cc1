#include "proftop/base/mem.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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
    if (bytes >= (size_t)4 << 20) {
        size_t into_page = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
        (void)madvise((char *)block - into_page, bytes + into_page, MADV_HUGEPAGE);
    }
#else
    (void)bytes;
#endif
    return block;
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

void *mem_copy(const void *items, size_t count, size_t size)
{
    void *block = mem_resize(NULL, count, size);
    return count ? memcpy(block, items, count * size) : block;
}
