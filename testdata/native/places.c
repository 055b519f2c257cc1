/* Prints one address in each of several kinds of code, and then its memory map. */
#include <stdio.h>

void in_library(void (*report)(const char *));

__attribute__((noinline)) void report(const char *what)
{
    printf("%s %p\n", what, (void *)((char *)__builtin_return_address(0) - 1));
}

static inline __attribute__((always_inline)) void inner(void)
{
    report("inlined"); /* at inner */
}

static inline __attribute__((always_inline)) void middle(void)
{
    inner(); /* at middle */
}

static __attribute__((noinline)) void outer(void)
{
    middle(); /* at outer */
}

int main(void)
{
    outer();
    report("plain"); /* at main */
    in_library(report);
    FILE *maps = fopen("/proc/self/maps", "r");
    for (int c; maps && (c = getc(maps)) != EOF;)
        putchar(c);
    return 0;
}
