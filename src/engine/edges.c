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
    const uint64_t *ticks = engine_base(s->engine) && selection_counts_samples(s)
                                ? selection_steps(s, MEASURE_SAMPLES)
                                : NULL;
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
    free(places);
    s->edges_fresh = true;
    return &s->edges;
}

/* All that the walk needs of a step, in one word: its node, and these below it. */
enum entry_bit {
    ENTRY_KEPT = 1,
    ENTRY_WANTED = 2,
    ENTRY_CALLS_INLINED = 4,
    ENTRY_BITS = 3,
};

struct edge_walk {
    uint32_t *entries; /* by step */
    struct numbering ids;
    uint32_t *last_edge; /* by callee, plus 1: it usually has the same caller again */
    id_vec counted_in;   /* by edge: the last stack that counted it */
    edge_vec edges;
};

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

static void add_edge(struct edge_walk *w, uint32_t stack, struct edge found)
{
    uint32_t id = find_edge(w, found.caller, found.callee);
    struct edge *edge = &w->edges.at[id];
    if (w->counted_in.at[id] == stack)
        return;
    w->counted_in.at[id] = stack;
    edge->weight += found.weight;
    edge->inlined &= found.inlined;
}

static void walk_path(struct edge_walk *w, uint32_t stack, struct ids path, int64_t weight)
{
    const uint32_t *entries = w->entries;
    uint32_t caller = 0; /* the last entry that was kept */
    uint32_t previous = 0;
    for (size_t i = 0; i < path.len; i++) {
        uint32_t entry = entries[path.at[i]];
        if ((entry & ENTRY_WANTED) && caller && (caller ^ entry) >> ENTRY_BITS)
            add_edge(w, stack,
                     (struct edge){caller >> ENTRY_BITS, entry >> ENTRY_BITS, weight,
                                   previous & ENTRY_CALLS_INLINED, 0});
        caller = entry & ENTRY_KEPT ? entry : caller;
        previous = entry;
    }
}

void selection_inline_edges_among(struct selection *s, const uint8_t *kept, edge_vec *out)
{
    const struct layout *l = engine_layout(s->engine);
    const int64_t *weights = selection_stacks(s, MEASURE_WEIGHT);
    const int64_t *sizes = selection_stacks(s, MEASURE_SIZE);
    struct edge_walk w = {
        .entries = mem_alloc(l->steps.len, sizeof(uint32_t)),
        .last_edge = mem_alloc(l->nodes.len, sizeof(uint32_t)),
    };
    uint8_t *inlined = mem_alloc(l->nodes.len, 1);
    for (size_t i = 0; i < l->steps.len; i++)
        if (l->steps.at[i].bits & STEP_CALLS_INLINED)
            inlined[l->steps.at[i].callee] = true;
    for (size_t i = 0; i < l->steps.len; i++) {
        const struct step *step = &l->steps.at[i];
        w.entries[i] =
            step->node << ENTRY_BITS | (step->bits & STEP_CALLS_INLINED ? ENTRY_CALLS_INLINED : 0);
        if (kept[step->node])
            w.entries[i] |= ENTRY_KEPT | (inlined[step->node] ? ENTRY_WANTED : 0);
    }
    for (uint32_t i = 0; i < lists_count(&l->paths); i++)
        if (sizes[i])
            walk_path(&w, i, lists_get(&l->paths, i), weights[i]);
    vec_append(out, w.edges.at, w.edges.len);
    free(w.entries);
    free(inlined);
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
