/* The call graph that is left when some nodes are taken out. */
#ifndef PROFTOP_ENGINE_SUBGRAPH_H
#define PROFTOP_ENGINE_SUBGRAPH_H

#include "proftop/engine/edges.h"

struct subgraph {
    edge_vec edges;
    VEC(bool) residual; /* by edge: in some sample it jumps over a node that was taken out */
};

/* `kept` has a byte for each node. With NULL, the edges are those of selection_edges(). */
struct subgraph selection_subgraph(struct selection *s, const uint8_t *kept);
void subgraph_release(struct subgraph *g);

#endif
