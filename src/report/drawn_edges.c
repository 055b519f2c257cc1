#include "drawn_edges.h"

enum {
    /* A search gives up after this many links, and the edge stays. */
    SEARCH_LIMIT = 8000
};

struct ranked_link {
    int64_t size;
    size_t index;
};

struct search {
    const struct trimmed_graph *g;
    uint8_t *removed;     /* by link */
    uint32_t *reached_in; /* by node: the number of the last search that got there */
    uint32_t number;
    id_vec queue;
    struct numbering calls;         /* by caller and callee */
    VEC(struct ranked_link) ranked; /* for each of those, until they are sorted */
};

/* True if links that are left lead from the caller of a removed one to its callee. */
static bool has_detour(struct search *s, const struct link *link)
{
    const struct trimmed_graph *g = s->g;
    size_t looked_at = 0;
    s->reached_in[link->node] = ++s->number;
    s->queue.len = 0;
    vec_push(&s->queue, link->node);
    for (size_t next = 0; next < s->queue.len && looked_at < SEARCH_LIMIT; next++) {
        uint32_t node = s->queue.at[next];
        for (size_t i = g->link_starts[node]; i < g->link_starts[node + 1]; i++, looked_at++) {
            uint32_t callee = g->links.at[i].other;
            if (s->removed[i] || s->reached_in[callee] == s->number)
                continue;
            if (callee == link->other)
                return true;
            s->reached_in[callee] = s->number;
            vec_push(&s->queue, callee);
        }
    }
    return false;
}

static int heaviest_first(const void *left, const void *right)
{
    const struct ranked_link *a = left;
    const struct ranked_link *b = right;
    return a->size != b->size ? COMPARE(b->size, a->size) : COMPARE(a->index, b->index);
}

/* From the lightest link into the node, up to the first that is a real call. */
static void remove_jumps_into(struct search *s, uint32_t node)
{
    struct links callers = trimmed_graph_side(s->g, node, false);
    for (size_t i = callers.len; i-- > 0 && callers.at[i].residual;) {
        size_t index =
            s->ranked.at[numbering_find(&s->calls, pair_key(callers.at[i].other, node))].index;
        s->removed[index] = true; /* so that the search goes around it */
        s->removed[index] = has_detour(s, &s->g->links.at[index]);
    }
}

void drawn_edges_choose(const struct trimmed_graph *g, const uint32_t *places, uint32_t node_count,
                        link_vec *out)
{
    struct search s = {.g = g,
                       .removed = mem_alloc(g->links.len, 1),
                       .reached_in = mem_alloc(node_count, sizeof(uint32_t))};
    for (size_t i = 0; i < g->links.len; i++) {
        const struct link *link = &g->links.at[i];
        s.removed[i] = !link->to_callee;
        if (link->to_callee) {
            numbering_add(&s.calls, pair_key(link->node, link->other));
            vec_push(&s.ranked, (struct ranked_link){link_size(link), i});
        }
    }
    for (size_t i = g->rows.len; i-- > 0;)
        remove_jumps_into(&s, g->rows.at[i].node);
    vec_sort(&s.ranked, heaviest_first);
    for (size_t i = 0; i < s.ranked.len; i++) {
        const struct link *link = &g->links.at[s.ranked.at[i].index];
        if (!s.removed[s.ranked.at[i].index] && places[link->node] && places[link->other])
            vec_push(out, *link);
    }
    vec_release(&s.ranked);
    numbering_release(&s.calls);
    vec_release(&s.queue);
    free(s.reached_in);
    free(s.removed);
}
