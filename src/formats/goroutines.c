/* Goroutine dumps, as debug=2, a panic and SIGQUIT print them, alone or inside a log. */
#include <stdio.h>

#include "diagnose.h"
#include "format.h"
#include "go_labels.h"
#include "goroutine_lines.h"
#include "json.h"
#include "log_prefix.h"
#include "scan.h"

enum {
    MAX_COMMENTS = 20,
    LONGEST_COMMENT = 500,
};

enum part {
    OUTSIDE,
    IN_STACK,
    PAST_STACK, /* at the creator, or among the stacks of ancestors */
};

struct dump {
    struct draft *d;
    enum part part;
    struct buf prefix; /* of the last header */
    struct buf plain;
    bool after_blank;
    struct buf call; /* a function whose file should come next */
    bool call_inlined;
    VEC(struct frame) frames; /* inlined ones, until the function that holds them */

    /* A log may hold several dumps. Once that is seen, each goroutine gets the number of its own.
     */
    struct numbering ids;
    id_vec dump_starts; /* the first goroutine of each dump but the first */
    struct lists stacks, labels;
    struct hash_index stack_index;
    id_vec stack_ids;
    size_t elided;
};

bool goroutines_sniff(struct str head)
{
    struct goroutine_header h;
    for (struct str line; head_next_line(&head, &line);) {
        if (str_starts(line, "{")) /* a log in JSON */
            line = str_head(line, str_find(line, STR("]:\\n")) + 2);
        if (goroutine_header_parse(line, &h))
            return true;
    }
    return false;
}

static void end_location(struct dump *g)
{
    if (g->frames.len)
        draft_push(g->d, draft_location(g->d, 0, ID_NONE, g->frames.at, g->frames.len));
    g->frames.len = 0;
}

static void add_call(struct dump *g, struct str file, int64_t line)
{
    struct str name = buf_str(&g->call);
    if (g->part == IN_STACK && reading_check_depth(g->d->reading, g->frames.len + 1))
        vec_push(&g->frames, (struct frame){draft_function(g->d, name, true, file, 0), line, 0});
    if (!g->call_inlined)
        end_location(g);
    g->call.len = 0;
}

static void end_goroutine(struct dump *g)
{
    struct draft *d = g->d;
    if (g->part == OUTSIDE)
        return;
    /* A dump that was cut may end before a function's file. */
    if (g->call.len && text_has(buf_str(&g->call), "."))
        add_call(g, STR(""), 0);
    end_location(g);
    vec_push(&g->stack_ids,
             lists_intern(&g->stacks, &g->stack_index, (struct ids){d->stack.at, d->stack.len}));
    lists_add(&g->labels, (struct ids){d->labels.at, d->labels.len});
    d->stack.len = d->labels.len = g->call.len = 0;
    g->part = OUTSIDE;
}

static void start_goroutine(struct dump *g, const struct goroutine_header *h)
{
    end_goroutine(g);
    /* Each thread's own stack is goroutine 0. */
    if (h->id && numbering_find(&g->ids, (uint64_t)h->id) != ID_NONE) {
        vec_push(&g->dump_starts, (uint32_t)g->stack_ids.len);
        numbering_release(&g->ids);
    }
    numbering_add(&g->ids, (uint64_t)h->id);
    g->part = IN_STACK;
    g->prefix.len = 0;
    buf_add(&g->prefix, h->prefix);
    draft_label(g->d, STR("state"), h->state);
    if (h->minutes)
        draft_number_label(g->d, "wait_minutes", h->minutes, "minutes");
    if (h->locked)
        draft_label(g->d, STR("locked"), STR("to thread"));
    go_labels_read(g->d, h->labels);
}

static bool read_stack_line(struct dump *g, struct str line, bool is_bare)
{
    struct str name;
    int64_t number;
    bool inlined;
    if (goroutine_call_parse(line, &name, &inlined)) {
        g->call.len = 0;
        buf_add(&g->call, name);
        g->call_inlined = inlined;
    } else if (goroutine_creator_parse(line, &name)) {
        if (g->part == IN_STACK)
            draft_label(g->d, STR("creator"), name);
        g->part = PAST_STACK;
    } else if ((g->call.len || g->part == PAST_STACK) &&
               goroutine_place_parse(line, is_bare, &name, &number)) {
        add_call(g, name, number);
    } else if (text_has(line, "[originating from goroutine")) {
        g->part = PAST_STACK;
    } else if (str_ends(line, " elided...")) {
        end_location(g);
        g->elided += g->part == IN_STACK;
    } else {
        return text_has(line, "stack unavailable") || text_has(line, "non-Go function");
    }
    return true;
}

/* Why the program stopped is worth keeping. */
static bool keep_as_comment(struct dump *g, struct str line)
{
    static const char *const marks[] = {"panic: ",   "fatal error: ", "[signal SIG", "SIGQUIT: ",
                                        "SIGABRT: ", "SIGSEGV: ",     "SIGTRAP: "};
    struct builder *b = g->d->builder;
    for (size_t i = 0; builder_peek(b)->comments.len < MAX_COMMENTS && i < COUNT_OF(marks); i++) {
        struct str reason = str_tail(line, str_find(line, str_of(marks[i])));
        if (reason.len) {
            builder_add_comment(b, builder_string(b, str_head(reason, LONGEST_COMMENT)));
            return true;
        }
    }
    return false;
}

/* Other output may come between the lines of a stack, so only a blank line can end one. */
static bool read_line(struct dump *g, struct str line)
{
    struct goroutine_header h;
    bool after_blank = g->after_blank;
    g->after_blank = false;
    line = log_plain_text(line, &g->plain);
    if (goroutine_header_parse(line, &h)) {
        start_goroutine(g, &h);
        return true;
    }
    bool is_bare = log_prefix_strip(buf_str(&g->prefix), &line);
    g->after_blank = line.len == 0;
    if (g->after_blank || (g->part != OUTSIDE && read_stack_line(g, line, is_bare)))
        return true;
    if (after_blank || str_ends(line, "runtime stack:"))
        end_goroutine(g);
    return keep_as_comment(g, line) || goroutine_is_machine_state(line);
}

/* Docker, journald and structured loggers put the text in a field of a JSON object. */
static bool read_json_line(struct dump *g, struct str line)
{
    static const char *const fields[] = {"log", "MESSAGE", "message", "msg", "stack", "stacktrace"};
    if (g->part == OUTSIDE && !text_has(line, "goroutine ") && !text_has(line, "panic: "))
        return false;
    json_t *entry = json_loadb(line.ptr, line.len, JSON_ALLOW_NUL, NULL);
    bool used = false;
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        struct str text = json_member_text(entry, fields[i]);
        for (struct str part; str_next(&text, '\n', &part);)
            used |= read_line(g, str_trim(part));
    }
    json_decref(entry);
    return used;
}

static void add_samples(struct dump *g)
{
    struct draft *d = g->d;
    size_t dump = 0;
    for (uint32_t i = 0; i < g->stack_ids.len; i++) {
        struct ids stack = lists_get(&g->stacks, g->stack_ids.at[i]);
        struct ids labels = lists_get(&g->labels, i);
        vec_append(&d->stack, stack.at, stack.len);
        vec_append(&d->labels, labels.at, labels.len);
        dump += dump < g->dump_starts.len && g->dump_starts.at[dump] == i;
        if (g->dump_starts.len) {
            char number[24];
            snprintf(number, sizeof number, "%zu", dump + 1);
            draft_label(d, STR("dump"), str_of(number));
        }
        draft_sample_values(d, (int64_t[]){1});
    }
    if (g->dump_starts.len)
        reading_warn(d->reading,
                     "it holds %zu dumps, which are added up; -tag dump=%zu keeps the last",
                     dump + 1, dump + 1);
    if (g->elided)
        reading_warn(d->reading, "Go left frames out of %zu deep stack%s", g->elided,
                     g->elided == 1 ? "" : "s");
}

void goroutines_read(struct text_lines *lines, struct draft *d)
{
    struct reading *r = d->reading;
    struct dump g = {.d = d};
    draft_column(d, "goroutine", "count");
    builder_info(d->builder)->period_type = vec_last(&d->columns);
    builder_info(d->builder)->period = 1;
    for (struct str line; lines_next(lines, &line);) {
        g.after_blank |= lines->after_blank;
        bool is_json = str_starts(line, "{\"") && str_ends(line, "}");
        if (!(is_json ? read_json_line(&g, line) : read_line(&g, line)))
            lines_skip(lines);
    }
    if (g.call.len)
        reading_warn(r, "it ends inside a stack, so it may be truncated");
    end_goroutine(&g);
    if (!r->failed && g.stack_ids.len == 0)
        r->failed = !diagnose_unknown(r->head, r->err);
    add_samples(&g);
    buf_release(&g.prefix);
    buf_release(&g.plain);
    buf_release(&g.call);
    vec_release(&g.frames);
    numbering_release(&g.ids);
    vec_release(&g.dump_starts);
    lists_release(&g.stacks);
    lists_release(&g.labels);
    hash_index_release(&g.stack_index);
    vec_release(&g.stack_ids);
}
