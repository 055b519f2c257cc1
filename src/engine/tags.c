#include "proftop/engine/tags.h"

#include "proftop/profile/labels.h"

#include "state.h"

static const uint8_t *node_mask(struct engine *e, struct tag_scope scope)
{
    const struct layout *l = engine_layout(e);
    if (e->node_mask && e->node_mask_scope.node == scope.node &&
        e->node_mask_scope.flat == scope.flat)
        return e->node_mask;
    if (!e->node_mask)
        e->node_mask = mem_alloc(prefix_lists_count(&l->paths), 1);
    e->node_mask_scope = scope;
    if (scope.flat) {
        for (uint32_t i = 0; i < prefix_lists_count(&l->paths); i++) {
            /* A path that is not empty has at least its last step to itself. */
            struct ids tail = prefix_lists_tail(&l->paths, i);
            e->node_mask[i] = tail.len && l->steps.at[tail.at[tail.len - 1]].node == scope.node;
        }
        return e->node_mask;
    }
    uint8_t *nodes = mem_alloc(l->nodes.len, 1);
    nodes[scope.node] = true;
    engine_mark_stacks(e, nodes, e->node_mask);
    free(nodes);
    return e->node_mask;
}

static int64_t *cleared(int64_t *sums, size_t count)
{
    return sums ? memset(sums, 0, count * sizeof *sums) : mem_alloc(count, sizeof *sums);
}

static void sum_label_sets(struct selection *s, enum measure measure, struct tag_cache *cache)
{
    struct engine *e = s->engine;
    const struct profile *p = e->profile;
    const int64_t *values = measures_values(&e->measures, p, measure);
    const uint8_t *selected = selection_stack_mask(s);
    const uint8_t *in_scope = cache->scope.node == ID_NONE ? selected : node_mask(e, cache->scope);
    int64_t *sums = cache->label_sets = cleared(cache->label_sets, lists_count(&p->label_sets));
    const struct sample_range range = selection_range(s);
    for (size_t i = range.first; i < range.end; i++) {
        uint32_t stack = p->sample_stacks.at[i];
        sums[p->sample_label_sets.at[i]] +=
            values[i] & -(int64_t)(selected[stack] & in_scope[stack]);
    }
}

/* Adds a label set's weight to its labels: all of them, or those of `only_key`. */
static void add_label_set(const struct profile *p, uint32_t set, int64_t weight, uint32_t only_key,
                          struct tag_sums *sums)
{
    struct ids labels = lists_get(&p->label_sets, set);
    uint32_t previous = ID_NONE;
    for (size_t i = 0; i < labels.len; i++) {
        uint32_t key = p->labels.at[labels.at[i]].key;
        if (only_key != ID_NONE && key != only_key)
            continue;
        sums->labels[labels.at[i]] += weight;
        sums->untagged[key] -= key == previous ? 0 : weight;
        previous = key;
    }
}

static void sum_labels(const struct selection *s, struct tag_cache *cache)
{
    const struct profile *p = s->engine->profile;
    struct tag_sums *sums = &cache->sums;
    sums->labels = cleared(sums->labels, p->labels.len);
    sums->untagged = cleared(sums->untagged, p->keys.len);
    sums->totals = cleared(sums->totals, p->keys.len);
    int64_t selected = 0;
    for (uint32_t set = 0; set < lists_count(&p->label_sets); set++) {
        int64_t weight = cache->label_sets[set];
        uint32_t blame = s->labels.blame[set];
        if (weight && blame == BLAME_NONE) {
            selected += weight;
            add_label_set(p, set, weight, ID_NONE, sums);
        } else if (weight && blame >= BLAME_KEY && cache->scope.faceted) {
            sums->totals[blame - BLAME_KEY] += weight;
            add_label_set(p, set, weight, blame - BLAME_KEY, sums);
        }
    }
    for (size_t key = 0; key < p->keys.len; key++) {
        sums->totals[key] += selected;
        sums->untagged[key] += sums->totals[key];
    }
}

const struct tag_sums *selection_tags(struct selection *s, enum measure measure,
                                      struct tag_scope scope)
{
    struct tag_cache *cache = &selection_sums(s, measure)->tags[scope.node != ID_NONE];
    scope.flat = scope.flat && scope.node != ID_NONE;
    if (cache->scope.node != scope.node || cache->scope.flat != scope.flat)
        cache->sets_fresh = false;
    if (!cache->sets_fresh || cache->scope.faceted != scope.faceted)
        cache->fresh = false;
    cache->scope = scope;
    if (!cache->sets_fresh)
        sum_label_sets(s, measure, cache);
    if (!cache->fresh) {
        sum_labels(s, cache);
        s->engine->runs[STAGE_TAG_SUMS]++;
    }
    cache->sets_fresh = cache->fresh = true;
    return &cache->sums;
}

void selection_label_pairs(struct selection *s, enum measure measure, struct tag_scope scope,
                           const uint32_t keys[2], label_pairs *out)
{
    const struct profile *p = s->engine->profile;
    selection_tags(s, measure, scope);
    const int64_t *weights = selection_sums(s, measure)->tags[scope.node != ID_NONE].label_sets;
    for (uint32_t set = 0; set < lists_count(&p->label_sets); set++) {
        if (!weights[set] || s->labels.blame[set] != BLAME_NONE)
            continue;
        struct ids rows = label_set_values(p, set, keys[0]);
        struct ids columns = label_set_values(p, set, keys[1]);
        for (size_t i = 0; i < MAX(rows.len, 1); i++)
            for (size_t j = 0; j < MAX(columns.len, 1); j++)
                vec_push(out, (struct label_pair){{rows.len ? rows.at[i] : ID_NONE,
                                                   columns.len ? columns.at[j] : ID_NONE},
                                                  weights[set]});
    }
}
