#include "proftop/base/path.h"

#include <stdlib.h>

struct str path_base(struct str path)
{
    while (path.len > 1 && str_ends(path, "/"))
        path.len--;
    size_t slash = str_find_last(path, '/');
    return slash == STR_NOT_FOUND || path.len == 1 ? path : str_tail(path, slash + 1);
}

struct str path_folder(struct str path)
{
    size_t slash = str_find_last(path, '/');
    return slash == STR_NOT_FOUND ? STR(".") : str_head(path, slash + 1);
}

void path_clean(struct buf *out, struct str path)
{
    if (path.len == 0)
        return;
    bool absolute = str_starts(path, "/");
    if (absolute)
        buf_putc(out, '/');
    size_t start = out->len;
    size_t removable = 0;
    for (struct str element; str_next(&path, '/', &element);) {
        bool up = str_is(element, "..");
        if (up && removable) {
            size_t slash = str_find_last(str_tail(buf_str(out), start), '/');
            out->len = start + (slash == STR_NOT_FOUND ? 0 : slash);
            removable--;
        } else if (element.len && !str_is(element, ".") && !(up && absolute)) {
            if (out->len > start)
                buf_putc(out, '/');
            buf_add(out, element);
            removable += !up;
        }
    }
    if (out->len == start && !absolute)
        buf_putc(out, '.');
}

void path_expand_home(struct buf *out, struct str path)
{
    const char *home = getenv("HOME");
    bool expands = home && (str_starts(path, "~/") || str_is(path, "~"));
    buf_puts(out, expands ? home : "");
    buf_add(out, str_tail(path, expands));
}
