#include "drawn_edges.h"

enum {
    /* A search gives up after this many links, and the edge stays. */
    SEARCH_LIMIT = 4000
};

struct search {
    const struct trimmed_graph *g;
    uint8_t *removed;     /* by link */
    uint32_t *reached_in; /* by node: the number of the last search that got there */
    uint32_t number;
    id_vec queue;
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

struct ranked_link {
    int64_t size;
    size_t index;
};

static int heaviest_first(const void *left, const void *right)
{
    const struct ranked_link *a = left;
    const struct ranked_link *b = right;
    return a->size != b->size ? COMPARE(b->size, a->size) : COMPARE(a->index, b->index);
}

/* A node's links start with its callers, the heaviest first. */
static bool is_main_caller(const struct trimmed_graph *g, const struct link *link)
{
    return g->links.at[g->link_starts[link->other]].other == link->node;
}

void drawn_edges_choose(const struct trimmed_graph *g, const uint32_t *places, uint32_t node_count,
                        link_vec *out)
{
    struct search s = {.g = g,
                       .removed = mem_alloc(g->links.len, 1),
                       .reached_in = mem_alloc(node_count, sizeof(uint32_t))};
    VEC(struct ranked_link) ranked = {0};
    for (size_t i = 0; i < g->links.len; i++) {
        const struct link *link = &g->links.at[i];
        s.removed[i] = !link->to_callee || !places[link->node] || !places[link->other];
        if (!s.removed[i])
            vec_push(&ranked, (struct ranked_link){link_size(link), i});
    }
    vec_sort(&ranked, heaviest_first);
    for (size_t i = ranked.len; i-- > 0;) {
        size_t index = ranked.at[i].index;
        const struct link *link = &g->links.at[index];
        if (link->residual && !is_main_caller(g, link)) {
            s.removed[index] = true; /* so that the search goes around it */
            s.removed[index] = has_detour(&s, link);
        }
    }
    for (size_t i = 0; i < ranked.len; i++)
        if (!s.removed[ranked.at[i].index])
            vec_push(out, g->links.at[ranked.at[i].index]);
    vec_release(&ranked);
    vec_release(&s.queue);
    free(s.reached_in);
    free(s.removed);
}
