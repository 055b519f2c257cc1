#include "proftop/base/arena.h"

#include <stdalign.h>
#include <string.h>

#include "proftop/base/mem.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(at, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(at, size) ((void)0)
#endif

enum {
    BLOCK_BYTES = 32 << 10
};

struct arena_block {
    struct arena_block *previous;
    size_t used, size;
    alignas(max_align_t) char bytes[];
};

void *arena_alloc(struct arena *a, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        mem_exhausted();
    size_t padded = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    struct arena_block *block = a->block;
    if (!block || block->size - block->used < padded) {
        size_t room = MAX(padded, BLOCK_BYTES);
        block = mem_resize(NULL, 1, sizeof *block + room);
        *block = (struct arena_block){.previous = a->block, .size = room};
        ASAN_POISON_MEMORY_REGION(block->bytes, room);
        a->block = block;
    }
    char *at = block->bytes + block->used;
    block->used += padded;
    ASAN_UNPOISON_MEMORY_REGION(at, bytes);
    return memset(at, 0, bytes);
}

struct str arena_str(struct arena *a, struct str text)
{
    char *copy = arena_alloc(a, text.len + 1, 1);
    if (text.len)
        memcpy(copy, text.ptr, text.len);
    return (struct str){copy, text.len};
}

struct str arena_take(struct arena *a, struct buf *b)
{
    struct str text = arena_str(a, buf_str(b));
    buf_release(b);
    return text;
}

struct str arena_printf(struct arena *a, const char *format, ...)
{
    struct buf b = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&b, format, args);
    va_end(args);
    return arena_take(a, &b);
}

static void free_blocks(struct arena_block *block)
{
    while (block) {
        struct arena_block *previous = block->previous;
        free(block);
        block = previous;
    }
}

void arena_reset(struct arena *a)
{
    if (!a->block)
        return;
    free_blocks(a->block->previous);
    ASAN_POISON_MEMORY_REGION(a->block->bytes, a->block->used);
    a->block->previous = NULL;
    a->block->used = 0;
}

void arena_release(struct arena *a)
{
    free_blocks(a->block);
    a->block = NULL;
}
