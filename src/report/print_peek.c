/* -peek and -tree */
#include "proftop/engine/regex.h"

#include "trimmed_graph.h"

#define RULE "----------------------------------------------------------+-------------\n"

/* Prints one side's links; in JSON it returns them. */
static json_t *print_links(const struct printer *p, const struct trimmed_graph *g,
                           const struct top_row *row, bool callees)
{
    json_t *list = p->options->format == FORMAT_JSON ? json_array() : NULL;
    for (size_t i = g->link_starts[row->node]; i < g->link_starts[row->node + 1]; i++) {
        const struct link *link = &g->links.at[i];
        if (link->to_callee != callees)
            continue;
        if (list) {
            json_t *entry = json_pack("{so}", "name", json_text(link->other_name));
            if (link->residual)
                json_object_set_new(entry, "residual", json_true());
            json_array_append_new(list, json_change(p, entry, link->change));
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

static void print_rows(struct printer *p, const struct trimmed_graph *g)
{
    enum report_format format = p->options->format;
    const top_rows *rows = &g->rows;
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
        saturating_add(&sum, row->flat);
        json_t *callers = print_links(p, g, row, false);
        if (format == FORMAT_TEXT) {
            if (p->comparison.base)
                print_change(p, row->cum_change);
            else
                print_top_figures(p, row, sum);
            buf_puts(p->out, p->comparison.base ? " | " : "                | ");
            print_name(p, row->name);
            buf_putc(p->out, '\n');
        }
        json_t *callees = print_links(p, g, row, true);
        if (list) {
            json_t *entry = json_top_row(row);
            if (p->comparison.base)
                json_add_sides(entry, row->flat_change, row->cum_change);
            json_object_set_new(entry, "callers", callers);
            json_object_set_new(entry, "callees", callees);
            json_array_append_new(list, entry);
        }
    }
    if (list)
        json_print(p, "rows", list);
    buf_puts(p->out, format == FORMAT_TEXT && rows->len ? RULE : "");
}

static void start_graph(struct trimmed_graph *g, struct printer *p)
{
    trimmed_graph_init(g, p);
    trimmed_graph_link(g, p);
    if (p->options->format == FORMAT_TEXT)
        trimmed_graph_print_header(g, p);
    if (p->mean)
        note_add(p->notes, "as in pprof, the rows are means and the calls beside them are sums");
}

bool print_tree(struct printer *p, struct error *err)
{
    (void)err;
    struct trimmed_graph g;
    start_graph(&g, p);
    print_rows(p, &g);
    trimmed_graph_release(&g);
    return true;
}

bool print_peek(struct printer *p, struct error *err)
{
    struct regex *re = regex_new(p->options->argument, REGEX_EXACT_CASE, err);
    if (!re)
        return error_what(err, "bad -peek");
    struct trimmed_graph g;
    p->options->trim = false;
    start_graph(&g, p);
    size_t all = g.rows.len;
    g.rows.len = 0;
    for (size_t i = 0; i < all; i++)
        if (regex_matches(re, g.rows.at[i].name))
            g.rows.at[g.rows.len++] = g.rows.at[i];
    bool ok = regex_finish(re, err) && (g.rows.len || all == 0 || print_fail_no_match(p, err));
    if (ok)
        print_rows(p, &g);
    trimmed_graph_release(&g);
    return ok;
}
