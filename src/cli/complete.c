/* Completion at the : prompt. */
#include "proftop/engine/nodes.h"
#include "proftop/engine/regex.h"
#include "proftop/profile/columns.h"
#include "proftop/profile/labels.h"
#include "proftop/profile/names.h"

#include "command.h"
#include "flags.h"

enum {
    MOST_COMPLETIONS = 500
};

struct completer {
    struct str kept, typed; /* the line is the one and then the other */
    struct arena *arena;
    str_vec *out;
};

static bool begins_with_typed(const struct completer *c, struct str text)
{
    return str_equal(str_head(text, c->typed.len), c->typed);
}

static void add(const struct completer *c, struct str text, const char *suffix)
{
    if (c->out->len < MOST_COMPLETIONS && text.len)
        vec_push(c->out,
                 arena_printf(c->arena, "%.*s%.*s%s", STR_ARG(c->kept), STR_ARG(text), suffix));
}

static void offer(const struct completer *c, struct str text, const char *suffix)
{
    if (begins_with_typed(c, text))
        add(c, text, suffix);
}

static void offer_flags(const struct completer *c)
{
    for (const struct flag *f = flags; f < flags + flag_count; f++)
        if (!flag_is_for_start(f))
            offer(c, str_of(f->name), f->argument == ARG_NONE ? "" : flag_is_report(f) ? " " : "=");
}

/* "dec" finds main.decode: people remember the last part of a name. */
static void offer_functions(const struct completer *c, struct engine *e, bool as_patterns)
{
    const struct node *nodes = engine_nodes(e);
    for (uint32_t i = 0; i < engine_node_count(e); i++) {
        struct str name = nodes[i].function;
        if (!begins_with_typed(c, name) && !begins_with_typed(c, name_without_path(name)) &&
            !begins_with_typed(c, str_tail(name, str_find_last(name, '.') + 1)))
            continue;
        struct buf quoted = {0};
        regex_quote(&quoted, name);
        /* A dot may as well match itself unescaped, and reads better so. */
        size_t dots = 0;
        for (size_t j = 0; j < name.len; j++)
            dots += name.ptr[j] == '.';
        add(c, as_patterns && quoted.len > name.len + dots ? buf_str(&quoted) : name, "");
        buf_release(&quoted);
    }
}

static void offer_tags(struct completer c, const struct profile *p, bool with_values)
{
    struct str key;
    struct str value;
    if (!with_values || !str_cut(c.typed, '=', &key, &value)) {
        for (uint32_t i = 0; i < p->keys.len; i++)
            offer(&c, profile_key_name(p, i), with_values ? "=" : "");
        return;
    }
    uint32_t wanted = profile_find_key(p, key);
    c.kept.len += key.len + 1;
    c.typed = value;
    for (size_t i = 0; i < p->labels.len && c.out->len < MOST_COMPLETIONS; i++)
        if (p->labels.at[i].key == wanted)
            offer(&c, label_literal(p, &p->labels.at[i], c.arena), "");
}

static void offer_values(const struct completer *c, const struct flag *flag, struct engine *e)
{
    const struct profile *p = engine_profile(e);
    struct str choices = flag->argument == ARG_CHOICE ? str_of(flag->placeholder) : STR("");
    for (struct str word; str_next(&choices, '|', &word);)
        offer(c, word, "");
    for (uint32_t i = 0; flag->argument == ARG_SAMPLE_TYPE && i < p->columns.len; i++)
        offer(c, column_type(p, i), "");
    if (flag->argument == ARG_FUNCTION || flag->argument == ARG_FUNCTION_PATTERN)
        offer_functions(c, e, flag->argument == ARG_FUNCTION_PATTERN);
    if (flag->argument == ARG_KEY || flag->argument == ARG_TAG)
        offer_tags(*c, p, flag->argument == ARG_TAG);
}

static int by_text(const void *a, const void *b)
{
    return str_compare(*(const struct str *)a, *(const struct str *)b);
}

void command_complete(const struct workspace *w, struct str line, struct arena *arena, str_vec *out)
{
    line = arena_str(arena, line);
    size_t last_word = str_find_last(line, ' ') + 1;
    size_t start = str_starts(str_tail(line, last_word), "-") ? last_word : 0;
    start += strspn(line.ptr + start, "-");
    size_t end = start + strcspn(line.ptr + start, "= ");
    const struct flag *flag = flag_find((struct str){line.ptr + start, end - start});
    if (end == line.len)
        offer_flags(&(struct completer){str_head(line, start), str_tail(line, start), arena, out});
    else if (flag)
        offer_values(
            &(struct completer){str_head(line, end + 1), str_tail(line, end + 1), arena, out}, flag,
            w->engine);
    vec_sort(out, by_text);
    size_t distinct = 0;
    for (size_t i = 0; i < out->len; i++)
        if (distinct == 0 || !str_equal(out->at[i], out->at[distinct - 1]))
            out->at[distinct++] = out->at[i];
    out->len = distinct;
}
