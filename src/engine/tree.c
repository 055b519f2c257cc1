/* The stacks stand in one array, and a branch is a range of it. Opening a branch sorts its range
 * by the next frame, so the tree is a radix sort that stops wherever nobody looks. */
#include "proftop/engine/tree.h"

#include "state.h"

enum {
    LONGEST_FOLDED_CYCLE = 8,
    PREFETCH_DISTANCE = 16,
};

struct span {
    struct branch branch;
    uint32_t begin, end; /* in `order` */
    uint32_t own_end;    /* the stacks before this belong to no child */
    bool open;
};

struct weighing {
    const struct sums *of;
    uint64_t stacks_version;
    weight_vec weights;
};

struct tree {
    const struct layout *layout;
    bool inverted;
    struct lists folded_paths;
    const struct lists *paths;
    uint32_t *step_nodes;
    uint32_t *order;
    VEC(struct span) spans;
    VEC(struct weighing) weighings;

    /* Scratch for tree_open(). Group 0 holds the stacks that end at the branch. */
    uint32_t *group_of_node, *groups, *sorted;
};

/* True if the path ends in the same `period` nodes twice. */
static bool ends_in_repeat(const struct tree *t, const uint32_t *end, size_t period)
{
    for (size_t i = 1; i <= period; i++)
        if (t->step_nodes[*(end - i)] != t->step_nodes[*(end - i - period)])
            return false;
    return true;
}

static void fold_paths(struct tree *t)
{
    id_vec *items = &t->folded_paths.items;
    for (uint32_t i = 0; i < lists_count(&t->layout->paths); i++) {
        struct ids path = lists_get(&t->layout->paths, i);
        size_t start = items->len;
        for (size_t j = 0; j < path.len; j++) {
            vec_push(items, path.at[j]);
            if (!(t->layout->steps.at[path.at[j]].bits & STEP_REPEATS_NODE))
                continue;
            for (size_t period = 1;
                 period <= LONGEST_FOLDED_CYCLE && 2 * period <= items->len - start; period++) {
                if (ends_in_repeat(t, items->at + items->len, period)) {
                    items->len -= period;
                    break;
                }
            }
        }
        lists_close(&t->folded_paths);
    }
    t->paths = &t->folded_paths;
}

struct tree *engine_tree(struct engine *e, struct tree_shape shape)
{
    const struct layout *l = engine_layout(e);
    struct tree **slot = &e->trees[shape.inverted][shape.folded];
    if (*slot)
        return *slot;
    uint32_t count = lists_count(&l->paths);
    struct tree *t = mem_alloc(1, sizeof *t);
    *t = (struct tree){
        .layout = l,
        .inverted = shape.inverted,
        .paths = &l->paths,
        .step_nodes = mem_alloc(l->steps.len, sizeof(uint32_t)),
        .order = mem_alloc(count, sizeof(uint32_t)),
        .group_of_node = mem_alloc(l->nodes.len, sizeof(uint32_t)),
        .groups = mem_alloc(count, sizeof(uint32_t)),
        .sorted = mem_alloc(count, sizeof(uint32_t)),
    };
    for (size_t i = 0; i < l->steps.len; i++)
        t->step_nodes[i] = l->steps.at[i].node;
    for (uint32_t i = 0; i < count; i++)
        t->order[i] = i;
    if (shape.folded)
        fold_paths(t);
    vec_push(&t->spans,
             (struct span){{.node = ID_NONE, .parent = ID_NONE}, .end = count, .own_end = count});
    e->runs[STAGE_TREE]++;
    return *slot = t;
}

void tree_free(struct tree *t)
{
    if (!t)
        return;
    for (size_t i = 0; i < t->weighings.len; i++)
        vec_release(&t->weighings.at[i].weights);
    vec_release(&t->weighings);
    vec_release(&t->spans);
    lists_release(&t->folded_paths);
    free(t->step_nodes);
    free(t->order);
    free(t->group_of_node);
    free(t->groups);
    free(t->sorted);
    free(t);
}

struct branch tree_branch(const struct tree *t, uint32_t branch)
{
    return t->spans.at[branch].branch;
}

/* Where the frame `depth` frames into a stack's path is kept; NULL past its end. */
static const uint32_t *frame_at(const struct tree *t, uint32_t stack, uint32_t depth)
{
    struct ids path = lists_get(t->paths, stack);
    if (depth >= path.len)
        return NULL;
    return path.at + (t->inverted ? path.len - 1 - depth : depth);
}

/* Adds a child for each next frame, and counts the stacks of each group in `sizes`. */
static void group_stacks(struct tree *t, uint32_t branch, id_vec *sizes)
{
    const struct span span = t->spans.at[branch];
    const uint32_t depth = span.branch.depth;
    vec_push(sizes, 0);
    for (uint32_t i = span.begin; i < span.end; i++) {
        if (i + PREFETCH_DISTANCE < span.end)
            __builtin_prefetch(frame_at(t, t->order[i + PREFETCH_DISTANCE], depth));
        const uint32_t *step = frame_at(t, t->order[i], depth);
        uint32_t group = 0;
        if (step) {
            uint32_t node = t->step_nodes[*step];
            if (!t->group_of_node[node]) {
                t->group_of_node[node] = (uint32_t)sizes->len;
                vec_push(sizes, 0);
                vec_push(&t->spans, (struct span){.branch = {node, branch, .depth = depth + 1}});
            }
            group = t->group_of_node[node];
        }
        t->groups[i] = group;
        sizes->at[group]++;
    }
}

struct branch tree_open(struct tree *t, uint32_t branch)
{
    if (t->spans.at[branch].open)
        return tree_branch(t, branch);
    uint32_t first_child = (uint32_t)t->spans.len;
    id_vec places = {0};
    group_stacks(t, branch, &places);
    struct span *span = &t->spans.at[branch];
    span->open = true;
    span->branch.first_child = first_child;
    span->branch.child_count = (uint32_t)places.len - 1;
    span->own_end = span->begin + places.at[0];
    places.at[0] = span->begin;
    for (uint32_t group = 1, next = span->own_end; group < places.len; group++) {
        struct span *child = &t->spans.at[first_child + group - 1];
        t->group_of_node[child->branch.node] = 0;
        child->begin = next;
        child->own_end = child->end = next += places.at[group];
        places.at[group] = child->begin;
    }
    for (uint32_t i = span->begin; i < span->end; i++)
        t->sorted[places.at[t->groups[i]]++] = t->order[i];
    memcpy(t->order + span->begin, t->sorted + span->begin,
           (span->end - span->begin) * sizeof *t->order);
    vec_release(&places);
    return span->branch;
}

static struct weighing *find_weighing(struct tree *t, const struct sums *sums)
{
    for (size_t i = 0; i < t->weighings.len; i++)
        if (t->weighings.at[i].of == sums)
            return &t->weighings.at[i];
    vec_push(&t->weighings, (struct weighing){.of = sums});
    return &vec_last(&t->weighings);
}

const int64_t *tree_weights(struct tree *t, struct selection *s, enum measure measure)
{
    const int64_t *stacks = selection_stacks(s, measure);
    struct weighing *w = find_weighing(t, selection_sums(s, measure));
    size_t known = w->stacks_version == w->of->stacks_version ? w->weights.len : 0;
    w->stacks_version = w->of->stacks_version;
    w->weights.len = known;
    vec_reserve(&w->weights, t->spans.len - known);
    w->weights.len = t->spans.len;
    /* Children come after their parent, so going backwards visits each stack once. */
    for (size_t i = t->spans.len; i-- > known;) {
        const struct span *span = &t->spans.at[i];
        int64_t sum = 0;
        for (uint32_t j = span->begin; j < span->own_end; j++)
            sum += stacks[t->order[j]];
        for (uint32_t j = 0; j < span->branch.child_count; j++)
            sum += w->weights.at[span->branch.first_child + j];
        w->weights.at[i] = sum;
    }
    return w->weights.at;
}

uint32_t tree_find(struct tree *t, struct selection *s, uint32_t from, const uint8_t *wanted)
{
    const int64_t *sizes = selection_stacks(s, MEASURE_SIZE);
    const struct span top = t->spans.at[from];
    uint32_t best = ID_NONE;
    uint32_t best_depth = 0;
    for (uint32_t i = top.begin; i < top.end; i++) {
        uint32_t stack = t->order[i];
        if (sizes[stack] <= (best == ID_NONE ? 0 : sizes[best]))
            continue;
        const uint32_t *step;
        uint32_t depth = top.branch.depth;
        while ((step = frame_at(t, stack, depth)) && !wanted[t->step_nodes[*step]])
            depth++;
        if (step) {
            best = stack;
            best_depth = depth;
        }
    }
    uint32_t branch = best == ID_NONE ? ID_NONE : from;
    for (uint32_t depth = top.branch.depth; best != ID_NONE && depth <= best_depth; depth++) {
        struct ids path = lists_get(t->paths, best);
        uint32_t node = t->step_nodes[path.at[t->inverted ? path.len - 1 - depth : depth]];
        branch = tree_open(t, branch).first_child;
        while (tree_branch(t, branch).node != node)
            branch++;
    }
    return branch;
}
