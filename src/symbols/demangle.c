#include "proftop/symbols/demangle.h"

#include <ctype.h>
#include <setjmp.h>

/* Keeps libiberty from declaring basename(), which the C library has. */
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

enum {
    SYMBOL_MAX_BYTES = 8 << 10, /* libiberty takes stack in proportion */
    NAME_MAX_BYTES = 64 << 10,  /* back references can double a name with every few bytes */
};

typedef int demangler_fn(const char *symbol, int options, demangle_callbackref add, void *context);

struct sink {
    struct buf *text;
    jmp_buf too_long;
};

static void sink_add(const char *piece, size_t len, void *context)
{
    struct sink *sink = context;
    if (sink->text->len + len > NAME_MAX_BYTES)
        longjmp(sink->too_long, 1); /* libiberty has no other way to stop */
    buf_add(sink->text, (struct str){piece, len});
}

static bool run(demangler_fn *demangler, const char *symbol, int options, struct buf *text)
{
    struct sink sink = {.text = text};
    text->len = 0;
    if (setjmp(sink.too_long))
        return false;
    return demangler(symbol, options, sink_add, &sink) && text->len;
}

static bool is_word_byte(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

/* The length of an operator's name at `at`, if it has brackets that pair with nothing. */
static size_t operator_length(struct str name, size_t at)
{
    static const char *const signs[] = {"<=>", "<<=", ">>=", "->*", "<<", ">>",
                                        "<=",  ">=",  "->",  "()",  "<",  ">"};
    struct str rest = str_tail(name, at);
    if (!str_starts(rest, "operator") || (at && is_word_byte(name.ptr[at - 1])))
        return 0;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (str_starts(str_tail(rest, strlen("operator")), signs[i]))
            return strlen("operator") + strlen(signs[i]);
    return 0;
}

/* The offset past the bracket that closes the one at `at`. Inside round brackets, < and > may be
 * comparisons. */
static size_t group_end(struct str name, size_t at)
{
    size_t round = 0;
    size_t angle = 0;
    do {
        size_t sign = operator_length(name, at);
        char c = name.ptr[at];
        if (c == '(' || (c == ')' && round))
            round = c == '(' ? round + 1 : round - 1;
        else if (!round && c == '<')
            angle++;
        else if (!round && angle && c == '>' && name.ptr[at - 1] != '-')
            angle--;
        at += sign ? sign : 1;
    } while (at < name.len && (round || angle));
    return at;
}

/* libiberty leaves out only the last function's parameters. This empties those of the functions
 * around it, and unless `templates` drops template arguments. */
static void add_short_cxx(struct buf *out, struct str name, bool templates)
{
    for (size_t at = 0, end; at < name.len; at = end) {
        size_t sign = operator_length(name, at);
        end = at + (sign ? sign : 1);
        if (name.ptr[at] == '<' && !templates) {
            out->len -= at && name.ptr[at - 1] == ' '; /* as in "operator<< <int>" */
            end = group_end(name, at);
            continue;
        }
        if (name.ptr[at] == '(' && at && !strchr(" :(<", name.ptr[at - 1])) {
            struct str after = str_tail(name, group_end(name, at));
            if (str_starts(after, "::") || str_starts(after, " const::")) {
                buf_puts(out, "()");
                end = name.len - after.len;
                continue;
            }
        }
        buf_add(out, (struct str){name.ptr + at, end - at});
    }
}

/* Empties generic arguments, as pprof does. The brackets of "<T as Trait>::f" are no arguments. */
static void add_short_rust(struct buf *out, struct str name)
{
    size_t depth = 0;
    for (size_t i = 0; i < name.len; i++) {
        char c = name.ptr[i];
        bool opens =
            c == '<' && i && (depth || is_word_byte(name.ptr[i - 1]) || name.ptr[i - 1] == ':');
        depth -= depth && c == '>' && name.ptr[i - 1] != '-';
        if (!depth)
            buf_putc(out, c);
        depth += opens;
    }
}

/* macOS adds an underscore. */
static struct str without_platform_prefix(struct str symbol)
{
    return str_tail(symbol, str_starts(symbol, "__"));
}

bool demangle_may_apply(struct str symbol)
{
    symbol = without_platform_prefix(symbol);
    return (str_starts(symbol, "_R") || str_starts(symbol, "_Z")) &&
           symbol.len <= SYMBOL_MAX_BYTES && !memchr(symbol.ptr, '\0', symbol.len);
}

bool demangle_symbol(struct buf *out, struct str symbol, enum demangle_style style)
{
    if (style == DEMANGLE_NONE || !demangle_may_apply(symbol))
        return false;
    symbol = without_platform_prefix(symbol);
    struct buf mangled = {0};
    struct buf name = {0};
    buf_add(&mangled, str_head(symbol, str_find(symbol, STR("@")))); /* less its version */
    int options = DMGL_NO_RECURSE_LIMIT | (style == DEMANGLE_FULL ? DMGL_PARAMS | DMGL_ANSI : 0);
    /* Rust comes first, since its older symbols are valid C++ as well. */
    bool rust = run(rust_demangle_callback, buf_cstr(&mangled), 0, &name);
    bool cxx = !rust && run(cplus_demangle_v3_callback, buf_cstr(&mangled), options, &name);
    struct str text = buf_str(&name);
    if (cxx && style == DEMANGLE_FULL)
        buf_add(out, str_head(text, str_find(text, STR(" [clone "))));
    else if (cxx)
        add_short_cxx(out, text, style == DEMANGLE_TEMPLATES);
    else if (rust && str_starts(symbol, "_R") && style == DEMANGLE_SHORT)
        add_short_rust(out, text);
    else if (rust)
        buf_add(out, text);
    buf_release(&mangled);
    buf_release(&name);
    return rust || cxx;
}
