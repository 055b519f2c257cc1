#include "markup.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

#include "proftop/base/text.h"
#include "proftop/base/vec.h"

/* Spells out what a terminal would not show, and the two other characters that XML forbids. */
static void make_plain(struct buf *out, struct str text)
{
    size_t start = 0;
    for (size_t i = 0; i + 2 < text.len; i++) {
        struct str rest = str_tail(text, i);
        if (text.ptr[i] != '\xef' ||
            !(str_starts(rest, "\xef\xbf\xbe") || str_starts(rest, "\xef\xbf\xbf")))
            continue;
        text_escape(out, (struct str){text.ptr + start, i - start});
        buf_puts(out, rest.ptr[2] == '\xbe' ? "\\ufffe" : "\\uffff");
        start = i + 3;
    }
    text_escape(out, str_tail(text, start));
}

void markup_add_xml(struct buf *out, struct str text)
{
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    struct buf plain = {0};
    make_plain(&plain, text);
    for (size_t i = 0; i < plain.len; i++) {
        const char *found = strchr(special, plain.at[i]);
        if (found)
            buf_puts(out, entities[found - special]);
        else
            buf_putc(out, plain.at[i]);
    }
    buf_release(&plain);
}

/* Graphviz decodes what looks like an entity, or copies it into the SVG as it is. */
static bool starts_entity(struct str text)
{
    size_t end = 1;
    while (end < text.len && (isalnum((unsigned char)text.ptr[end]) || text.ptr[end] == '#'))
        end++;
    return text.ptr[0] == '&' && end < text.len && text.ptr[end] == ';';
}

void markup_add_dot(struct buf *out, struct str text, int width, enum dot_place place)
{
    /* Characters of no width must not make a string longer than Graphviz reads. */
    struct str shown = text_head(str_head(text, 4 * (size_t)width), width, CHARSET_UTF8);
    struct buf plain = {0};
    make_plain(&plain, shown);
    for (size_t i = 0; i < plain.len; i++) {
        char c = plain.at[i];
        if (c == '\\')
            buf_puts(out, place == DOT_TOOLTIP ? "\\\\\\\\" : "\\\\");
        else if (c == '"')
            buf_puts(out, "\\\"");
        else if (c == '&' && starts_entity(str_tail(buf_str(&plain), i)))
            buf_puts(out, "&amp;");
        else
            buf_putc(out, c);
    }
    buf_puts(out, shown.len < text.len ? "…" : "");
    buf_release(&plain);
}

struct figure markup_blend(uint32_t from, uint32_t to, double share)
{
    unsigned mixed = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        double low = from >> shift & 0xff;
        double high = to >> shift & 0xff;
        mixed |= (unsigned)lround(low + (high - low) * CLAMP(share, 0, 1)) << shift;
    }
    struct figure f;
    snprintf(f.text, sizeof f.text, "#%06x", mixed);
    return f;
}
