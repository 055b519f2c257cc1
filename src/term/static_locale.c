/* Stands in for the locale in the static file; mk/static.mk has the linker send these calls here.
 *
 * A static glibc needs locale files for UTF-8, which a host may lack or have in another version's
 * format. So none is ever loaded: the locale's name alone says whether the terminal speaks UTF-8,
 * and curses gets its conversions and widths from base/text.h. */
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <string.h>
#include <wchar.h>

#include "proftop/base/text.h"

/* The linker's names for them are reserved in C. */
char *static_setlocale(int category, const char *name) __asm__("__wrap_setlocale");
char *static_nl_langinfo(nl_item item) __asm__("__wrap_nl_langinfo");
char *libc_nl_langinfo(nl_item item) __asm__("__real_nl_langinfo");
int static_wcwidth(wchar_t code) __asm__("__wrap_wcwidth");
int static_iswprint(wint_t code) __asm__("__wrap_iswprint");
size_t static_wcrtomb(char *out, wchar_t code, mbstate_t *state) __asm__("__wrap_wcrtomb");

static bool is_utf8;

/* The environment's locale is refused as unknown, and the caller then asks for C.UTF-8. */
char *static_setlocale(int category, const char *name)
{
    (void)category;
    if (name && !name[0])
        return NULL;
    if (name)
        is_utf8 = strcmp(name, "C.UTF-8") == 0;
    return is_utf8 ? "C.UTF-8" : "C";
}

char *static_nl_langinfo(nl_item item)
{
    return item == CODESET && is_utf8 ? "UTF-8" : libc_nl_langinfo(item);
}

int static_iswprint(wint_t code)
{
    return code <= (is_utf8 ? 0x10ffffU : 0x7fU) && !char_is_control(code);
}

int static_wcwidth(wchar_t code)
{
    return code == 0 ? 0 : static_iswprint((wint_t)code) ? char_width((uint32_t)code) : -1;
}

size_t static_wcrtomb(char *out, wchar_t code, mbstate_t *state)
{
    (void)state;
    if ((uint32_t)code > (is_utf8 ? 0x10ffffU : 0x7fU)) {
        errno = EILSEQ;
        return (size_t)-1;
    }
    struct buf bytes = {0};
    utf8_add(&bytes, out ? (uint32_t)code : 0);
    size_t count = bytes.len;
    if (out)
        memcpy(out, bytes.at, count);
    buf_release(&bytes);
    return count;
}
