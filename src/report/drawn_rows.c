#include "drawn_rows.h"

#include "trimmed_graph.h"

struct candidate {
    double interest;
    struct top_row row;
};

static int by_interest(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    int order = COMPARE(b->interest, a->interest);
    return order ? order : COMPARE(a->row.node, b->row.node);
}

/* By node: the weight of its heaviest edge in, and out. */
struct heaviest {
    int64_t in, out;
};

static void find_heaviest(struct selection *s, double factor, struct heaviest *by_node)
{
    const edge_vec *edges = selection_edges(s);
    for (size_t i = 0; i < edges->len; i++) {
        const struct edge *edge = &edges->at[i];
        int64_t size = magnitude(weight_scaled(edge->weight, factor));
        by_node[edge->callee].in = MAX(by_node[edge->callee].in, size);
        by_node[edge->caller].out = MAX(by_node[edge->caller].out, size);
    }
}

void drawn_rows_choose(const struct printer *p, top_rows *rows, size_t limit)
{
    const double passing_on = 0.05; /* the worth of weight that a row only hands to one callee */
    if (rows->len <= limit)
        return;
    struct heaviest *edges = mem_alloc(engine_node_count(p->engine), sizeof *edges);
    find_heaviest(p->selection, 1, edges);
    if (p->comparison.base)
        find_heaviest(p->comparison.base, p->comparison.factor, edges);
    struct candidate *candidates = mem_alloc(rows->len, sizeof *candidates);
    for (size_t i = 0; i < rows->len; i++) {
        const struct top_row *row = &rows->at[i];
        int64_t size = row_size(row);
        double joined = (double)MAX(size - edges[row->node].in, 0);
        double divided = (double)MAX(size - edges[row->node].out, 0);
        candidates[i] = (struct candidate){
            (double)magnitude(row->flat) + joined + divided + passing_on * (double)size, *row};
    }
    qsort(candidates, rows->len, sizeof *candidates, by_interest);
    for (rows->len = 0; rows->len < limit; rows->len++)
        rows->at[rows->len] = candidates[rows->len].row;
    free(candidates);
    free(edges);
}
