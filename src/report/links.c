#include "proftop/report/links.h"

#include "proftop/engine/nodes.h"

struct edge_sides {
    struct measured base, now;
    bool called; /* not inlined, somewhere */
};

static int64_t link_size(const struct link *link)
{
    return MAX(magnitude(link->change.base), magnitude(link->change.now));
}

static int link_order(const void *left, const void *right)
{
    const struct link *a = left;
    const struct link *b = right;
    if (a->node != b->node || a->to_callee != b->to_callee)
        return COMPARE(pair_key(a->node, a->to_callee), pair_key(b->node, b->to_callee));
    int order = COMPARE(link_size(b), link_size(a));
    return order ? order : str_compare(a->other_name, b->other_name);
}

void links_collect(struct engine *e, const struct comparison *c, uint32_t node, link_vec *out)
{
    struct numbering pairs = {0};
    VEC(struct edge_sides) sides = {0};
    for (int base = 0; base <= (c->base != NULL); base++) {
        const edge_vec *edges = selection_edges(base ? c->base : engine_selection(e));
        for (const struct edge *edge = edges->at; edge && edge < edges->at + edges->len; edge++) {
            if (node != ID_NONE && edge->caller != node && edge->callee != node)
                continue;
            uint32_t id = numbering_add(&pairs, pair_key(edge->caller, edge->callee));
            while (id >= sides.len)
                vec_push(&sides, (struct edge_sides){0});
            *(base ? &sides.at[id].base : &sides.at[id].now) =
                (struct measured){edge->weight, edge->samples};
            sides.at[id].called |= !edge->inlined;
        }
    }
    const struct node *nodes = engine_nodes(e);
    out->len = 0;
    for (size_t i = 0; i < sides.len; i++) {
        uint32_t caller = (uint32_t)(pairs.keys.at[i] >> 32);
        uint32_t callee = (uint32_t)pairs.keys.at[i];
        struct change change =
            change_of(c, sides.at[i].base, sides.at[i].now, 2 * (size_t)engine_node_count(e));
        if (node != caller)
            vec_push(out, (struct link){callee, caller, false, !sides.at[i].called,
                                        nodes[caller].name, change});
        if (node != callee)
            vec_push(out, (struct link){caller, callee, true, !sides.at[i].called,
                                        nodes[callee].name, change});
    }
    vec_sort(out, link_order);
    numbering_release(&pairs);
    vec_release(&sides);
}
