#include "proftop/engine/edges.h"

#include "state.h"

const edge_vec *selection_edges(struct selection *s)
{
    if (s->edges_fresh)
        return &s->edges;
    const struct layout *l = engine_layout(s->engine);
    const uint64_t *weights = selection_steps(s, MEASURE_WEIGHT);
    /* Values of both signs can cancel, and the edge is still there. */
    const uint64_t *sizes = selection_steps(s, MEASURE_SIZE);
    uint32_t *places = mem_alloc(l->edges.keys.len, sizeof *places); /* in the result, plus 1 */
    s->edges.len = 0;
    for (size_t i = 0; i < l->steps.len; i++) {
        const struct step *step = &l->steps.at[i];
        if (!sizes[i] || step->edge == ID_NONE || (step->bits & STEP_REPEATS_EDGE))
            continue;
        if (!places[step->edge]) {
            vec_push(&s->edges, (struct edge){step->node, step->callee, .inlined = true});
            places[step->edge] = (uint32_t)s->edges.len;
        }
        struct edge *edge = &s->edges.at[places[step->edge] - 1];
        edge->weight += (int64_t)weights[i];
        edge->inlined = edge->inlined && (step->bits & STEP_CALLS_INLINED);
    }
    free(places);
    s->edges_fresh = true;
    return &s->edges;
}

struct edge_walk {
    uint32_t *kept_nodes; /* by step: its node, shifted, and 1 if it calls inline; or SKIPPED */
    struct numbering ids;
    uint32_t *last_edge; /* by callee, plus 1: it usually has the same caller again */
    id_vec counted_in;   /* by edge: the last stack that counted it */
    edge_vec edges;
};

#define SKIPPED (ID_NONE - 1)

static uint32_t find_edge(struct edge_walk *w, uint32_t caller, uint32_t callee)
{
    uint32_t id = w->last_edge[callee] - 1;
    if (id < w->edges.len && w->edges.at[id].caller == caller)
        return id;
    id = numbering_add(&w->ids, pair_key(caller, callee));
    if (id >= w->edges.len) {
        vec_push(&w->edges, (struct edge){caller, callee, .inlined = true});
        vec_push(&w->counted_in, ID_NONE);
    }
    w->last_edge[callee] = id + 1;
    return id;
}

static void walk_path(struct edge_walk *w, uint32_t stack, struct ids path, int64_t weight)
{
    uint32_t caller = ID_NONE;
    size_t caller_at = 0;
    for (size_t i = 0; i < path.len; i++) {
        uint32_t entry = w->kept_nodes[path.at[i]];
        if (entry >= SKIPPED)
            continue;
        uint32_t node = entry >> 1;
        uint32_t id = caller != ID_NONE && caller != node ? find_edge(w, caller, node) : ID_NONE;
        if (id != ID_NONE && w->counted_in.at[id] != stack) {
            struct edge *edge = &w->edges.at[id];
            w->counted_in.at[id] = stack;
            edge->weight += weight;
            edge->inlined &= w->kept_nodes[path.at[i - 1]] & 1;
            edge->residual |= caller_at + 1 != i;
        }
        caller = node;
        caller_at = i;
    }
}

void selection_edges_among(struct selection *s, const uint8_t *kept, edge_vec *out)
{
    const struct layout *l = engine_layout(s->engine);
    const int64_t *weights = selection_stacks(s, MEASURE_WEIGHT);
    const int64_t *sizes = selection_stacks(s, MEASURE_SIZE);
    struct edge_walk w = {
        .kept_nodes = mem_alloc(l->steps.len, sizeof(uint32_t)),
        .last_edge = mem_alloc(l->nodes.len, sizeof(uint32_t)),
    };
    for (size_t i = 0; i < l->steps.len; i++) {
        const struct step *step = &l->steps.at[i];
        w.kept_nodes[i] =
            (kept[step->node] ? step->node << 1 : SKIPPED) | (step->bits & STEP_CALLS_INLINED);
    }
    for (uint32_t i = 0; i < lists_count(&l->paths); i++)
        if (sizes[i])
            walk_path(&w, i, lists_get(&l->paths, i), weights[i]);
    vec_append(out, w.edges.at, w.edges.len);
    free(w.kept_nodes);
    free(w.last_edge);
    numbering_release(&w.ids);
    vec_release(&w.counted_in);
    vec_release(&w.edges);
}

void edges_inlining(const edge_vec *edges, int64_t cutoff, uint8_t *by_node)
{
    for (size_t i = 0; i < edges->len; i++)
        if (magnitude(edges->at[i].weight) >= cutoff)
            by_node[edges->at[i].callee] |= edges->at[i].inlined ? INLINING_ALWAYS : INLINING_NEVER;
}
