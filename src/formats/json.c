/* Parses a JSON document, and finds out which kind of profile it is. */
#include "json.h"

#include <math.h>
#include <pthread.h>

#include "proftop/base/text.h"

#include "encoding.h"
#include "format.h"
#include "scan.h"

struct str json_member_text(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_string(value) ? (struct str){json_string_value(value), json_string_length(value)}
                                 : STR("");
}

bool json_whole(const json_t *value, int64_t *number)
{
    double real = json_real_value(value);
    bool fits = json_is_real(value) && fabs(real) < 0x1p63 && real == trunc(real);
    *number = fits ? (int64_t)real : json_integer_value(value);
    return fits || json_is_integer(value);
}

struct str json_source_path(struct str url, struct buf *scratch)
{
    if (!scan_literal(&url, "file://"))
        return url;
    for (scratch->len = 0; url.len;) {
        struct str digits = str_head(str_tail(url, 1), 2);
        uint64_t byte = 0;
        bool escaped =
            url.ptr[0] == '%' && digits.len == 2 && scan_hex(&digits, &byte) && digits.len == 0;
        buf_putc(scratch, (char)(escaped ? byte : (uint8_t)url.ptr[0]));
        url = str_tail(url, escaped ? 3 : 1);
    }
    return buf_str(scratch);
}

/* A log with an object on each line is not one document. Nor is a line that starts "[unknown]". */
bool json_sniff(struct str head)
{
    struct str first;
    struct str second;
    struct str rest = head;
    if (head_next_line(&rest, &first) && head_next_line(&rest, &second) && str_starts(first, "{") &&
        str_ends(first, "}") && str_starts(second, "{"))
        return false;
    head = str_trim(encoding_without_mark(head));
    struct str inside = str_trim(str_tail(head, 1));
    if (str_starts(head, "{"))
        return inside.len == 0 || str_starts(inside, "\"") || str_starts(inside, "}");
    return str_starts(head, "[") && (str_starts(inside, "{\"") || str_starts(inside, "{\n") ||
                                     str_starts(inside, "[[[") || str_is(inside, "]"));
}

static size_t feed(void *buffer, size_t size, void *reading)
{
    struct reading *r = reading;
    struct str bytes;
    r->failed = r->failed || !stream_peek(r->in, 1, &bytes, r->err);
    if (r->failed)
        return (size_t)-1;
    bytes = str_head(bytes, size);
    if (bytes.len)
        memcpy(buffer, bytes.ptr, bytes.len);
    stream_skip(r->in, bytes.len);
    return bytes.len;
}

static void *allocate(size_t size)
{
    return mem_resize(NULL, size, 1);
}

/* Jansson can mistake a failed allocation for a syntax error. */
static void use_own_allocator(void)
{
    json_set_alloc_funcs(allocate, free);
}

static void fail_syntax(struct reading *r, const json_error_t *e)
{
    if (json_error_code(e) == json_error_stack_overflow)
        reading_fail(r, "no profile is nested like this; check what the file holds",
                     "its JSON is nested deeper than the limit of %d levels",
                     JSON_PARSER_MAX_DEPTH);
    else if (json_error_code(e) == json_error_premature_end_of_input)
        reading_fail(r, HINT_TRUNCATED, "the file is truncated: its JSON ends early, at byte %d",
                     e->position);
    else
        reading_fail(r, HINT_DAMAGED, "its JSON is malformed at line %d, column %d: %s", e->line,
                     e->column, e->text);
}

static void fail_kind(struct reading *r, const json_t *root)
{
    const char *hint = "record a CPU profile instead, as node --cpu-prof does";
    struct str text = str_trim(encoding_without_mark(r->head));
    struct str shown = text_head(text, 120, CHARSET_UTF8);
    if (json_object_get(root, "traceEvents") || json_object_get(json_array_get(root, 0), "ph"))
        reading_fail(r, hint, "it is a Chrome trace in JSON, not a profile");
    else if (json_object_get(root, "snapshot") || json_object_get(root, "head"))
        reading_fail(r, hint, "it is JSON of V8's heap, which proftop does not read");
    else
        reading_fail(r, "if this is a server's error reply, fix that and fetch the profile again",
                     "it is JSON, but not a speedscope or V8 profile: %.*s%s", STR_ARG(shown),
                     shown.len < text.len ? "..." : "");
}

/* A reply of the inspector protocol has the profile inside it. */
static const json_t *unwrapped(const json_t *root)
{
    static const char *const wrappers[] = {"result", "profile"};
    for (size_t i = 0; i < COUNT_OF(wrappers); i++)
        if (json_is_object(json_object_get(root, wrappers[i])))
            root = json_object_get(root, wrappers[i]);
    return root;
}

static bool is_v8_cpu_profile(const json_t *root)
{
    const json_t *head = json_object_get(root, "head");
    return head ? !json_object_get(head, "selfSize")
                : json_is_array(json_object_get(root, "nodes")) &&
                      !json_object_get(root, "snapshot");
}

void json_read(struct text_lines *lines, struct draft *d)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, use_own_allocator);
    struct reading *r = lines->reading;
    if (!r->max_size)
        r->in->limit = DEFAULT_MAX_JSON_SIZE;
    stream_skip(r->in, r->head.len - encoding_without_mark(r->head).len);
    json_error_t error;
    json_t *root = json_load_callback(feed, r, JSON_ALLOW_NUL, &error);
    if (!root)
        fail_syntax(r, &error);
    else if (json_object_get(root, "shared") && json_object_get(root, "profiles"))
        speedscope_read(root, d);
    else if (is_v8_cpu_profile(unwrapped(root)))
        v8_read(unwrapped(root), d);
    else
        fail_kind(r, root);
    json_decref(root);
}
