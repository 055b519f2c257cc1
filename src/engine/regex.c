#include "proftop/engine/regex.h"

#include <string.h>
#include <time.h>

#include "proftop/base/mem.h"
#include "proftop/base/text.h"
#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    MATCH_STEP_LIMIT = 2000000, /* backtracking steps for one name */
    /* A pattern can stay under that limit on every name and still take minutes over all. */
    MATCH_SECONDS_LIMIT = 5,
    MATCH_MEMORY_LIMIT_KB = 64 << 10,
    CALLS_PER_CLOCK_CHECK = 64,
    /* The step limit does not count a scan, and a pattern may scan from every byte of a name. So a
     * long one is searched a few starts at a time, with a look at the clock in between. */
    LONG_TEXT_BYTES = 2048,
    SCANNED_BYTES_PER_CALL = 1 << 28,
};

struct regex {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
    struct buf pattern;
    uint64_t calls;
    time_t started;
    bool gave_up;
};

static bool has_capital(struct str pattern)
{
    for (size_t i = 0; i < pattern.len; i++) {
        if (pattern.ptr[i] == '\\')
            i++;
        else if (pattern.ptr[i] >= 'A' && pattern.ptr[i] <= 'Z')
            return true;
    }
    return false;
}

static void fail_syntax(struct str pattern, int code, size_t offset, struct error *err)
{
    PCRE2_UCHAR message[256];
    pcre2_get_error_message(code, message, sizeof message);
    struct str before = text_tail(str_head(pattern, offset), 60, CHARSET_UTF8);
    struct str after = text_head(str_tail(pattern, offset), 20, CHARSET_UTF8);
    error_set(err, "%s at %.*s<-HERE%s%.*s", (const char *)message, STR_ARG(before),
              after.len ? " " : "", STR_ARG(after));
    error_hint(err, "put \\ before each ( ) [ * + ? or . that stands for itself");
    error_what(err, "bad regular expression");
}

struct regex *regex_new(struct str pattern, enum regex_case mode, struct error *err)
{
    uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_DOLLAR_ENDONLY |
                       PCRE2_NEVER_BACKSLASH_C | PCRE2_USE_OFFSET_LIMIT;
    if (mode == REGEX_SMART_CASE && !has_capital(pattern))
        options |= PCRE2_CASELESS;
    int code;
    PCRE2_SIZE offset;
    pcre2_code *compiled = pcre2_compile((PCRE2_SPTR)(pattern.len ? pattern.ptr : ""), pattern.len,
                                         options, &code, &offset, NULL);
    if (!compiled) {
        fail_syntax(pattern, code, offset, err);
        return NULL;
    }
    /* Where the host forbids generated code, matching falls back to the interpreter. */
    (void)pcre2_jit_compile(compiled, PCRE2_JIT_COMPLETE);
    struct regex *re = mem_alloc(1, sizeof *re);
    re->code = compiled;
    re->match = pcre2_match_data_create(1, NULL);
    re->limits = pcre2_match_context_create(NULL);
    if (!re->match || !re->limits)
        mem_exhausted();
    pcre2_set_match_limit(re->limits, MATCH_STEP_LIMIT);
    pcre2_set_heap_limit(re->limits, MATCH_MEMORY_LIMIT_KB);
    buf_add(&re->pattern, pattern);
    return re;
}

void regex_free(struct regex *re)
{
    if (!re)
        return;
    pcre2_match_context_free(re->limits);
    pcre2_match_data_free(re->match);
    pcre2_code_free(re->code);
    buf_release(&re->pattern);
    free(re);
}

/* Counts this thread's processor time, so that Ctrl-Z or a busy host cannot use up the limit. */
static bool out_of_time(struct regex *re, bool look_now)
{
    struct timespec now = {0};
    re->calls |= look_now ? CALLS_PER_CLOCK_CHECK - 1 : 0;
    if (++re->calls % CALLS_PER_CLOCK_CHECK != 0)
        return false;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    if (re->calls == CALLS_PER_CLOCK_CHECK)
        re->started = now.tv_sec;
    return now.tv_sec - re->started > MATCH_SECONDS_LIMIT;
}

void regex_restart(struct regex *re)
{
    re->calls = 0;
}

static bool matches_from(struct regex *re, struct str text, size_t start)
{
    PCRE2_SPTR subject = (PCRE2_SPTR)(text.len ? text.ptr : "");
    int result = pcre2_match(re->code, subject, text.len, start, 0, re->match, re->limits);
    if (result == PCRE2_ERROR_JIT_STACKLIMIT)
        result =
            pcre2_match(re->code, subject, text.len, start, PCRE2_NO_JIT, re->match, re->limits);
    re->gave_up = result < PCRE2_ERROR_NOMATCH || out_of_time(re, text.len > LONG_TEXT_BYTES);
    return result >= 0;
}

bool regex_matches(struct regex *re, struct str text)
{
    if (text.len <= LONG_TEXT_BYTES)
        return !re->gave_up && matches_from(re, text, 0);
    size_t starts = MAX(SCANNED_BYTES_PER_CALL / text.len, 64);
    bool found = false;
    for (size_t at = 0; !found && !re->gave_up && at <= text.len; at += starts) {
        pcre2_set_offset_limit(re->limits, at + starts);
        found = matches_from(re, text, at);
    }
    pcre2_set_offset_limit(re->limits, PCRE2_UNSET);
    return found;
}

bool regex_check(const struct regex *re, struct error *err)
{
    if (!re->gave_up)
        return true;
    error_set(err, "%.*s takes too much work to match", STR_ARG(buf_str(&re->pattern)));
    error_hint(err, "avoid a repeat inside a repeat, such as (a+)+");
    return error_what(err, "bad regular expression");
}

bool regex_finish(struct regex *re, struct error *err)
{
    bool ok = regex_check(re, err);
    regex_free(re);
    return ok;
}

void regex_quote(struct buf *out, struct str text)
{
    for (size_t i = 0; i < text.len; i++) {
        char c = text.ptr[i];
        if ((uint8_t)c < ' ' || c == 0x7f || c == ',' ||
            c == '=') { /* the last two would split a tag filter */
            buf_printf(out, "\\x%02x", (unsigned)c);
            continue;
        }
        if (strchr("\\.+*?()|[]{}^$", c))
            buf_putc(out, '\\');
        buf_putc(out, c);
    }
}
