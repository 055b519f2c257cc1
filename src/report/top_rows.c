#include "proftop/report/top_rows.h"

#include "proftop/engine/nodes.h"

void top_rows_collect(struct engine *e, enum measure measure, top_rows *rows)
{
    const struct node_sums *any = selection_nodes(engine_selection(e), measure);
    const struct node_sums *sums = selection_nodes(engine_selection(e), MEASURE_WEIGHT);
    const struct node *nodes = engine_nodes(e);
    rows->len = 0;
    for (uint32_t i = 0, count = engine_node_count(e); i < count; i++)
        if (any->flat[i] || any->cum[i])
            vec_push(rows, (struct top_row){i, INLINING_UNKNOWN, nodes[i].name, sums->flat[i],
                                            sums->cum[i]});
}

static int by_name(const void *left, const void *right)
{
    const struct top_row *a = left;
    const struct top_row *b = right;
    int order = str_compare(a->name, b->name);
    if (order == 0)
        order = COMPARE(magnitude(b->flat), magnitude(a->flat));
    if (order == 0)
        order = COMPARE(magnitude(b->cum), magnitude(a->cum));
    return order ? order : COMPARE(a->node, b->node);
}

static int by_flat(const void *left, const void *right)
{
    const struct top_row *a = left;
    const struct top_row *b = right;
    int order = COMPARE(magnitude(b->flat), magnitude(a->flat));
    return order ? order : by_name(a, b);
}

static int by_cum(const void *left, const void *right)
{
    const struct top_row *a = left;
    const struct top_row *b = right;
    int order = COMPARE(magnitude(b->cum), magnitude(a->cum));
    return order ? order : by_name(a, b);
}

void top_rows_sort(top_rows *rows, enum top_order order)
{
    vec_sort(rows, order == TOP_BY_FLAT ? by_flat : order == TOP_BY_CUM ? by_cum : by_name);
}

void top_rows_mark_inlining(struct engine *e, top_rows *rows, const edge_vec *edges, int64_t cutoff)
{
    uint8_t *by_node = mem_alloc(engine_node_count(e), 1);
    edges_inlining(edges, cutoff, by_node);
    for (size_t i = 0; i < rows->len; i++)
        rows->at[i].inlining = (enum inlining)by_node[rows->at[i].node];
    free(by_node);
}

const char *inlining_suffix(enum inlining inlining)
{
    return inlining == INLINING_ALWAYS    ? " (inline)"
           : inlining == INLINING_PARTIAL ? " (partial-inline)"
                                          : "";
}
