#include "trimmed_graph.h"

#include <math.h>

#include "proftop/engine/nodes.h"
#include "proftop/profile/columns.h"

static int64_t fraction_of(int64_t total, double fraction)
{
    double part = fabs((double)total * fraction);
    return part < 0x1p63 ? (int64_t)part : INT64_MAX;
}

static int64_t flat_sum(const top_rows *rows)
{
    int64_t sum = 0;
    for (size_t i = 0; i < rows->len; i++)
        sum += rows->at[i].flat;
    return sum;
}

static void remove_rows(top_rows *rows, int64_t cum_cutoff, bool negatives)
{
    size_t kept = 0;
    for (size_t i = 0; i < rows->len; i++) {
        const struct top_row *row = &rows->at[i];
        bool negative = row->flat < 0 || (row->flat == 0 && row->cum < 0);
        if (magnitude(row->cum) >= cum_cutoff && !(negatives && negative))
            rows->at[kept++] = *row;
    }
    rows->len = kept;
}

void trimmed_graph_init(struct trimmed_graph *g, const struct printer *p)
{
    const struct report_options *o = p->options;
    bool text = o->format == FORMAT_TEXT;
    *g = (struct trimmed_graph){0};
    top_rows_collect(p->engine, MEASURE_WEIGHT, &g->rows);
    remove_rows(&g->rows, 0, o->drop_negative);
    size_t all = g->rows.len;
    if (text && o->trim) {
        int64_t sum = flat_sum(&g->rows);
        g->edge_cutoff = fraction_of(sum, o->edge_fraction);
        remove_rows(&g->rows, fraction_of(sum, o->node_fraction), false);
    }
    g->before_node_count = g->rows.len;
    g->dropped_nodes = all - g->rows.len;
    top_rows_sort(&g->rows, o->by_cum ? TOP_BY_CUM : TOP_BY_FLAT);
    if (o->trim && o->node_count > 0)
        g->rows.len = MIN(g->rows.len, (size_t)o->node_count);
    g->whole = g->rows.len == all;
}

void trimmed_graph_release(struct trimmed_graph *g)
{
    vec_release(&g->rows);
}

void trimmed_graph_mark_inlining(struct trimmed_graph *g, const struct printer *p)
{
    if (g->whole) {
        top_rows_mark_inlining(p->engine, &g->rows, selection_edges(p->selection), g->edge_cutoff);
        return;
    }
    uint8_t *kept = mem_alloc(engine_node_count(p->engine), 1);
    for (size_t i = 0; i < g->rows.len; i++)
        kept[g->rows.at[i].node] = true;
    edge_vec edges = {0};
    selection_inline_edges_among(p->selection, kept, &edges);
    top_rows_mark_inlining(p->engine, &g->rows, &edges, g->edge_cutoff);
    vec_release(&edges);
    free(kept);
}

/* The unit of the smallest row, unless that would make the total an unwieldy number. */
static struct str common_unit(const top_rows *rows, const struct printer *p)
{
    int64_t smallest = 0;
    for (size_t i = 0; i < rows->len; i++) {
        int64_t size = magnitude(rows->at[i].flat ? rows->at[i].flat : rows->at[i].cum);
        smallest = smallest ? MIN(smallest, size) : size;
    }
    const struct unit *from = unit_find(column_unit(p->profile, engine_column(p->engine)));
    const struct unit *unit = unit_best((double)smallest, from);
    if (unit != unit_best((double)p->total, from) && (double)smallest * 100 < (double)p->total)
        unit = unit_best((double)smallest * 100, from);
    return str_of(unit->symbol);
}

void trimmed_graph_print_header(const struct trimmed_graph *g, struct printer *p)
{
    if (str_is(p->unit, "minimum") && g->rows.len)
        p->unit = common_unit(&g->rows, p);
    print_header(p);
    int64_t shown = flat_sum(&g->rows);
    struct figure percent = print_percent(shown, p->total);
    buf_printf(p->out, "Showing nodes accounting for %s, %s of %s total\n",
               print_value(p, shown).text, percent.text + strspn(percent.text, " "),
               print_value(p, p->total).text);
    if (g->dropped_nodes)
        buf_printf(p->out, "Dropped %zu node%s (cum <= %s)\n", g->dropped_nodes,
                   g->dropped_nodes > 1 ? "s" : "",
                   print_value(p, fraction_of(p->total, p->options->node_fraction)).text);
    if (g->rows.len < g->before_node_count)
        buf_printf(p->out, "Showing top %zu nodes out of %zu\n", g->rows.len, g->before_node_count);
}
