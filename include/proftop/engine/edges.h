/* The call graph. An edge counts a sample once, and no node has an edge to itself. */
#ifndef PROFTOP_ENGINE_EDGES_H
#define PROFTOP_ENGINE_EDGES_H

#include "proftop/engine/engine.h"

struct edge {
    uint32_t caller, callee;
    int64_t weight;
    bool inlined;    /* in every sample */
    int64_t samples; /* only in a comparison, and if they are counted */
};

typedef VEC(struct edge) edge_vec;

/* Every edge that some selected sample with a value runs along, in no order. */
const edge_vec *selection_edges(struct selection *s);
/* Appends the edges that there are once only the nodes marked in `kept` are left; but only those
 * into nodes that are inlined somewhere, which is all that edges_inlining() needs. */
void selection_inline_edges_among(struct selection *s, const uint8_t *kept, edge_vec *out);

/* What the edges into a node say of it. */
enum inlining {
    INLINING_UNKNOWN = 0, /* nothing calls it */
    INLINING_NEVER = 1,
    INLINING_ALWAYS = 2,
    INLINING_PARTIAL = INLINING_NEVER | INLINING_ALWAYS,
};

/* Fills `by_node`, which is zeroed, from the edges whose weight is at least `cutoff`. */
void edges_inlining(const edge_vec *edges, int64_t cutoff, uint8_t *by_node);

#endif
