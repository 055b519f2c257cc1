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
    const bool counted = engine_base(s->engine) && selection_counts_samples(s);
    const int64_t divisor = counted ? selection_divisor(s, MEASURE_SAMPLES) : 0;
    const uint64_t *ticks = counted && !divisor ? selection_steps(s, MEASURE_SAMPLES) : NULL;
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
        edge->samples += ticks ? (int64_t)ticks[i] : 0;
        edge->inlined = edge->inlined && (step->bits & STEP_CALLS_INLINED);
    }
    for (size_t i = 0; divisor && i < s->edges.len; i++)
        s->edges.at[i].samples = s->edges.at[i].weight / divisor;
    free(places);
    s->edges_fresh = true;
    return &s->edges;
}

void edges_inlining(const edge_vec *edges, int64_t cutoff, uint8_t *by_node)
{
    for (size_t i = 0; i < edges->len; i++)
        if (magnitude(edges->at[i].weight) >= cutoff)
            by_node[edges->at[i].callee] |= edges->at[i].inlined ? INLINING_ALWAYS : INLINING_NEVER;
}
