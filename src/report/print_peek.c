/* -peek */
#include "proftop/engine/nodes.h"
#include "proftop/engine/regex.h"
#include "proftop/report/links.h"

#include "trimmed_graph.h"

#define RULE "----------------------------------------------------------+-------------\n"

struct links {
    link_vec all;
    size_t *starts; /* by node, and one more */
};

static struct links links_of(struct printer *p)
{
    uint32_t count = engine_node_count(p->engine);
    struct links links = {.starts = arena_alloc(&p->arena, count + 1, sizeof(size_t))};
    links_collect(p->engine, &p->comparison, ID_NONE, &links.all);
    for (size_t i = 0; i < links.all.len; i++)
        links.starts[links.all.at[i].node + 1]++;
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
            json_array_append_new(
                list, json_change(p, json_pack("{so}", "name", json_text(link->other_name)),
                                  link->change));
        } else if (p->options->format == FORMAT_CSV) {
            csv_top_row(p, row);
            buf_puts(p->out, callees ? "callee," : "caller,");
            csv_text(p, link->other_name);
            csv_change(p, link->change);
            csv_end_row(p);
        } else {
            if (p->comparison.base)
                print_change(p, link->change);
            else
                buf_printf(p->out, "%50s %s", print_value(p, link->change.now).text,
                           print_percent(link->change.now, row->cum).text);
            buf_puts(p->out, " |   ");
            print_name(p, link->other_name);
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
    if (format == FORMAT_CSV)
        buf_printf(p->out, "name,flat,cum,relation,other,%s\n", CSV_WEIGHT(p));
    if (format == FORMAT_TEXT && p->comparison.base) {
        print_change_titles(p, "+/-cum");
        buf_putc(p->out, '\n');
    } else if (format == FORMAT_TEXT) {
        buf_puts(p->out, RULE
                 "      flat  flat%   sum%        cum   cum%   calls calls% + context \t \t \n");
    }
    int64_t sum = 0;
    for (const struct top_row *row = rows->at; rows->len && row < rows->at + rows->len; row++) {
        buf_puts(p->out, format == FORMAT_TEXT ? RULE : "");
        json_t *callers = print_links(p, &links, row, false);
        if (format == FORMAT_TEXT) {
            if (p->comparison.base)
                print_change(p, row->cum_change);
            else
                print_top_figures(p, row, sum += row->flat);
            buf_puts(p->out, p->comparison.base ? " | " : "                | ");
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
    struct trimmed_graph g = {0};
    if (p->comparison.base) {
        top_rows_compare(p->engine, &p->comparison, &g.rows);
        top_rows_sort(&g.rows, given->by_cum ? TOP_BY_CUM : TOP_BY_FLAT);
    } else {
        trimmed_graph_init(&g, p);
    }
    if (untrimmed.format == FORMAT_TEXT && p->comparison.base)
        print_header(p);
    else if (untrimmed.format == FORMAT_TEXT)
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
