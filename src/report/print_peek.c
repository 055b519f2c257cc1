/* -peek */
#include "proftop/engine/nodes.h"
#include "proftop/engine/regex.h"

#include "trimmed_graph.h"

#define RULE "----------------------------------------------------------+-------------\n"

/* An edge as one of its ends sees it. */
struct link {
    uint32_t node;
    bool to_callee, inlined;
    int64_t weight;
    struct str other;
};

struct links {
    VEC(struct link) all; /* by node, callers first, then heaviest first */
    size_t *starts;       /* by node, and one more */
};

static int link_order(const void *left, const void *right)
{
    const struct link *a = left;
    const struct link *b = right;
    if (a->node != b->node || a->to_callee != b->to_callee)
        return COMPARE(pair_key(a->node, a->to_callee), pair_key(b->node, b->to_callee));
    int order = COMPARE(magnitude(b->weight), magnitude(a->weight));
    return order ? order : str_compare(a->other, b->other);
}

static struct links links_of(struct printer *p)
{
    const edge_vec *edges = selection_edges(p->selection);
    const struct node *nodes = engine_nodes(p->engine);
    uint32_t count = engine_node_count(p->engine);
    struct links links = {.starts = arena_alloc(&p->arena, count + 1, sizeof(size_t))};
    for (size_t i = 0; i < edges->len; i++) {
        const struct edge *e = &edges->at[i];
        vec_push(&links.all,
                 (struct link){e->callee, false, e->inlined, e->weight, nodes[e->caller].name});
        vec_push(&links.all,
                 (struct link){e->caller, true, e->inlined, e->weight, nodes[e->callee].name});
        links.starts[e->callee + 1]++;
        links.starts[e->caller + 1]++;
    }
    vec_sort(&links.all, link_order);
    for (uint32_t i = 0; i < count; i++)
        links.starts[i + 1] += links.starts[i];
    return links;
}

/* Prints one side's links; in JSON it returns them. */
static json_t *print_links(const struct printer *p, const struct links *links,
                           const struct top_row *row, bool callees)
{
    json_t *list = p->options->format == FORMAT_JSON ? json_array() : NULL;
    for (size_t i = links->starts[row->node]; i < links->starts[row->node + 1]; i++) {
        const struct link *link = &links->all.at[i];
        if (link->to_callee != callees)
            continue;
        if (list) {
            json_array_append_new(list, json_pack("{so sI}", "name", json_text(link->other),
                                                  "weight", (json_int_t)link->weight));
        } else if (p->options->format == FORMAT_CSV) {
            csv_top_row(p, row);
            buf_puts(p->out, callees ? "callee," : "caller,");
            csv_text(p, link->other);
            csv_integer(p, link->weight);
            csv_end_row(p);
        } else {
            buf_printf(p->out, "%50s %s |   ", print_value(p, link->weight).text,
                       print_percent(link->weight, row->cum).text);
            print_name(p, link->other);
            buf_puts(p->out, link->inlined ? " (inline)\n" : "\n");
        }
    }
    return list;
}

static void print_rows(struct printer *p, const top_rows *rows)
{
    enum report_format format = p->options->format;
    struct links links = links_of(p);
    json_t *list = format == FORMAT_JSON ? json_array() : NULL;
    if (format != FORMAT_JSON)
        buf_puts(
            p->out,
            format == FORMAT_CSV ? "name,flat,cum,relation,other,weight\n"
                                 : RULE
                "      flat  flat%   sum%        cum   cum%   calls calls% + context \t \t \n");
    int64_t sum = 0;
    for (const struct top_row *row = rows->at; rows->len && row < rows->at + rows->len; row++) {
        buf_puts(p->out, format == FORMAT_TEXT ? RULE : "");
        json_t *callers = print_links(p, &links, row, false);
        if (format == FORMAT_TEXT) {
            print_top_figures(p, row, sum += row->flat);
            buf_puts(p->out, "                | ");
            print_name(p, row->name);
            buf_putc(p->out, '\n');
        }
        json_t *callees = print_links(p, &links, row, true);
        if (list) {
            json_t *entry = json_top_row(row);
            json_object_set_new(entry, "callers", callers);
            json_object_set_new(entry, "callees", callees);
            json_array_append_new(list, entry);
        }
    }
    if (list)
        json_print(p, "rows", list);
    buf_puts(p->out, format == FORMAT_TEXT && rows->len ? RULE : "");
    vec_release(&links.all);
}

bool print_peek(struct printer *p, struct error *err)
{
    struct regex *re = regex_new(p->options->argument, REGEX_EXACT_CASE, err);
    if (!re)
        return error_what(err, "bad -peek");
    struct report_options untrimmed = *p->options;
    const struct report_options *given = p->options;
    untrimmed.trim = false;
    p->options = &untrimmed;
    struct trimmed_graph g;
    trimmed_graph_init(&g, p);
    if (untrimmed.format == FORMAT_TEXT)
        trimmed_graph_print_header(&g, p);
    size_t all = g.rows.len;
    g.rows.len = 0;
    for (size_t i = 0; i < all; i++)
        if (regex_matches(re, g.rows.at[i].name))
            g.rows.at[g.rows.len++] = g.rows.at[i];
    bool ok = regex_finish(re, err) && (g.rows.len || all == 0 || print_fail_no_match(p, err));
    if (ok)
        print_rows(p, &g.rows);
    trimmed_graph_release(&g);
    p->options = given;
    return ok;
}
