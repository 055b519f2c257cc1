#include "goroutine_lines.h"

#include <string.h>

#include "scan.h"

/* `text` is all between the first bracket and the last colon. */
static bool parse_status(struct str text, struct goroutine_header *h)
{
    size_t brace = str_find(text, STR("{"));
    h->labels = str_tail(text, brace);
    if (!text_has(text, "]"))
        return false;
    text = str_trim(str_head(text, brace));
    text.len -= str_ends(text, "labels:") ? strlen("labels:") : str_ends(text, "]");
    str_cut(text, ',', &h->state, &text);
    h->state = str_trim(h->state);
    for (struct str part; str_next(&text, ',', &part);) {
        int64_t minutes;
        if (scan_int(&part, &minutes) && scan_literal(&part, "minute"))
            h->minutes = minutes;
        h->locked |= scan_literal(&part, "locked to thread");
    }
    return true;
}

bool goroutine_header_parse(struct str line, struct goroutine_header *h)
{
    if (!str_ends(line, ":"))
        return false;
    struct str rest = str_head(line, line.len - 1);
    for (size_t at; (at = str_find(rest, STR("goroutine "))) != STR_NOT_FOUND;) {
        *h = (struct goroutine_header){.prefix = {line.ptr, (size_t)(rest.ptr - line.ptr) + at}};
        rest = str_tail(rest, at + strlen("goroutine "));
        if (!scan_int(&rest, &h->id))
            continue;
        struct str word;
        while (scan_literal(&rest, "gp=") || scan_literal(&rest, "m=") ||
               scan_literal(&rest, "mp="))
            scan_word(&rest, &word);
        if (scan_literal(&rest, "["))
            return parse_status(rest, h);
    }
    return false;
}

bool goroutine_call_parse(struct str line, struct str *name, bool *inlined)
{
    size_t open = str_find_last(line, '(');
    if (!str_ends(line, ")") || open == STR_NOT_FOUND)
        return false;
    struct str arguments = str_tail(line, open + 1);
    for (size_t i = 0; i + 1 < arguments.len; i++)
        if (!strchr("0123456789abcdefx{}?_., ", arguments.ptr[i]))
            return false;
    *inlined = str_is(arguments, "...)");
    /* A blank is part of the name only inside the brackets of a type. */
    size_t start = open;
    for (int depth = 0; start && (depth > 0 || !is_blank(line.ptr[start - 1])); start--)
        depth += (line.ptr[start - 1] == ']') - (line.ptr[start - 1] == '[');
    *name = (struct str){line.ptr + start, open - start};
    return name->len > 0;
}

bool goroutine_creator_parse(struct str line, struct str *name)
{
    size_t at = str_find(line, STR("created by "));
    if (at == STR_NOT_FOUND)
        return false;
    line = str_tail(line, at + strlen("created by "));
    *name = str_trim(str_head(line, str_find(line, STR(" in goroutine "))));
    return true;
}

bool goroutine_place_parse(struct str line, bool is_bare, struct str *file, int64_t *number)
{
    struct str word;
    for (struct str rest = line; scan_last_word(&rest, &word); line = rest)
        if (!str_starts(word, "+0x") && !str_starts(str_tail(word, 2), "=0x"))
            break;
    if (!split_file_line(line, file, number))
        return false;
    size_t tab = str_find_last(*file, '\t');
    size_t escaped_tab = str_find(*file, STR("#011")); /* as syslog writes it */
    if (tab != STR_NOT_FOUND)
        *file = str_tail(*file, tab + 1);
    else if (escaped_tab != STR_NOT_FOUND)
        *file = str_tail(*file, escaped_tab + strlen("#011"));
    else if (!is_bare && scan_last_word(file, &word))
        *file = word;
    *file = str_trim(*file);
    return file->len > 0;
}
