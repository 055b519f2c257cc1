#include "proftop/engine/subgraph.h"

#include "proftop/engine/samples.h"

#include "state.h"

struct subgraph_walk {
    struct subgraph g;
    const uint8_t *kept;
    struct numbering ids; /* by caller and callee */
    id_vec counted_in;    /* by edge: the last stack that counted it */
};

static void count_edge(struct subgraph_walk *w, uint32_t stack, struct edge found, bool residual)
{
    uint32_t id = numbering_add(&w->ids, pair_key(found.caller, found.callee));
    if (id >= w->counted_in.len) {
        vec_push(&w->g.edges, found);
        vec_push(&w->g.residual, residual);
        vec_push(&w->counted_in, stack);
    } else if (w->counted_in.at[id] != stack) {
        struct edge *edge = &w->g.edges.at[id];
        edge->weight += found.weight;
        edge->samples += found.samples;
        edge->inlined &= found.inlined;
        w->g.residual.at[id] |= residual;
        w->counted_in.at[id] = stack;
    }
}

/* `edge` holds the stack's weight and samples. */
static void count_path(struct subgraph_walk *w, uint32_t stack, const path_frames *path,
                       struct edge edge)
{
    edge.caller = ID_NONE;
    for (size_t i = 0; i < path->len; i++) {
        edge.callee = path->at[i].node;
        if (!w->kept[edge.callee])
            continue;
        edge.inlined = path->at[i].inlined;
        if (edge.caller != ID_NONE && edge.caller != edge.callee)
            count_edge(w, stack, edge, path->at[i - 1].node != edge.caller);
        edge.caller = edge.callee;
    }
}

static struct subgraph whole_graph(struct selection *s)
{
    const edge_vec *edges = selection_edges(s);
    struct subgraph g = {0};
    for (size_t i = 0; i < edges->len; i++) {
        vec_push(&g.edges, edges->at[i]);
        vec_push(&g.residual, false);
    }
    return g;
}

struct subgraph selection_subgraph(struct selection *s, const uint8_t *kept)
{
    if (!kept)
        return whole_graph(s);
    struct engine *e = s->engine;
    const int64_t *weights = selection_stacks(s, MEASURE_WEIGHT);
    const int64_t *sizes = selection_stacks(s, MEASURE_SIZE);
    const int64_t *ticks =
        engine_base(e) && selection_counts_samples(s) ? selection_stacks(s, MEASURE_SAMPLES) : NULL;
    struct subgraph_walk w = {.kept = kept};
    path_frames path = {0};
    for (uint32_t i = 0; i < profile_stack_count(e->profile); i++) {
        if (!sizes[i])
            continue;
        engine_path(e, i, &path);
        count_path(&w, i, &path,
                   (struct edge){.weight = weights[i], .samples = ticks ? ticks[i] : 0});
    }
    vec_release(&path);
    vec_release(&w.counted_in);
    numbering_release(&w.ids);
    return w.g;
}

void subgraph_release(struct subgraph *g)
{
    vec_release(&g->edges);
    vec_release(&g->residual);
}
