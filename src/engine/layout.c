#include "layout.h"

#include "sites.h"

/* Most sites only ever make one call, and their steps never need the hash table. */
struct site_memo {
    uint32_t node, family;
    uint32_t first_call, first_step;
};

/* The twin that a plain step had last. */
struct twin_memo {
    uint32_t repeats, step;
};

/* The start of a location's frames, in the form of `path_maker.frames`. It is copied whole, since
 * a branch on the count would be mispredicted all the time. */
struct location_frames {
    uint32_t first[3], count;
};

struct path_maker {
    struct layout *l;
    struct sites sites;
    struct site_memo *memos;
    struct location_frames *locations;
    uint32_t *leaf_steps;        /* by site */
    VEC(struct twin_memo) twins; /* by step */
    struct numbering other_keys; /* the steps that no memo stands for */
    id_vec other_steps;

    /* The path being made, which starts as the one before did. */
    id_vec frames;      /* a site, shifted, and 1 if it is inlined */
    id_vec plain_steps; /* by frame */
    uint32_t *depths;   /* by count of locations: how many frames they have */
    id_vec stack;       /* all its locations; kept only if a window cuts them */
    size_t window_start, window_length;

    /* The depth at which each thing first is in the path. Nothing is erased when a path gives way
     * to the next, so a depth counts only if the path has that thing there. */
    uint32_t *family_depths, *node_depths, *routine_depths, *line_depths;
    id_vec edge_depths;
};

/* A call is its callee's node, shifted, and 1 if that is inlined. */
#define CALL_NONE (ID_NONE - 1)

static uint32_t add_step(struct path_maker *m, struct step step)
{
    vec_push(&m->l->steps, step);
    vec_push(&m->twins, (struct twin_memo){0});
    return (uint32_t)m->l->steps.len - 1;
}

static uint32_t add_plain_step(struct path_maker *m, uint32_t site_id, uint32_t call)
{
    const struct site *site = &m->sites.all.at[site_id];
    struct step step = {site->node, site->routine, site->line, ID_NONE, ID_NONE, 0};
    if (call != CALL_NONE) {
        step.callee = call >> 1;
        step.bits = call & 1 ? STEP_CALLS_INLINED : 0;
    }
    if (step.callee != ID_NONE && step.callee != step.node) {
        step.edge = numbering_add(&m->l->edges, pair_key(step.node, step.callee));
        if (step.edge == m->edge_depths.len)
            vec_push(&m->edge_depths, 0);
    }
    return add_step(m, step);
}

/* Where the step of this key is kept. It holds ID_NONE until the caller makes the step. */
static uint32_t *other_step(struct path_maker *m, uint64_t key)
{
    uint32_t id = numbering_add(&m->other_keys, key);
    if (id == m->other_steps.len)
        vec_push(&m->other_steps, ID_NONE);
    return &m->other_steps.at[id];
}

/* For any call but the site's first. */
static uint32_t plain_step(struct path_maker *m, uint32_t site, uint32_t call)
{
    struct site_memo *memo = &m->memos[site];
    uint32_t *step = &m->leaf_steps[site];
    if (call != CALL_NONE && memo->first_step == ID_NONE) {
        memo->first_call = call;
        step = &memo->first_step;
    } else if (call != CALL_NONE) {
        step = other_step(m, pair_key(site, call));
    }
    if (*step == ID_NONE)
        *step = add_plain_step(m, site, call);
    return *step;
}

static const struct step *step_at(const struct path_maker *m, uint32_t depth)
{
    return &m->l->steps.at[m->plain_steps.at[depth]];
}

/* The bits for those parts of the step at `depth` that came earlier. Notes where the others are. */
static uint32_t find_repeats(struct path_maker *m, uint32_t depth)
{
    const struct step *step = step_at(m, depth);
    uint32_t none = ID_NONE;
    uint32_t *node = &m->node_depths[step->node];
    uint32_t *routine = &m->routine_depths[step->routine];
    uint32_t *line = &m->line_depths[step->line];
    uint32_t *edge = step->edge == ID_NONE ? &none : &m->edge_depths.at[step->edge];
    if (*node >= depth || step_at(m, *node)->node != step->node)
        *node = depth;
    if (*routine >= depth || step_at(m, *routine)->routine != step->routine)
        *routine = depth;
    if (*line >= depth || step_at(m, *line)->line != step->line)
        *line = depth;
    if (*edge >= depth || step_at(m, *edge)->edge != step->edge)
        *edge = depth;
    return (*node < depth ? STEP_REPEATS_NODE : 0U) |
           (*routine < depth ? STEP_REPEATS_ROUTINE : 0U) |
           (*line < depth ? STEP_REPEATS_LINE : 0U) | (*edge < depth ? STEP_REPEATS_EDGE : 0U);
}

/* For a step whose family was first at `first_depth`: the step itself, or its twin that says which
 * of its parts are repeats. The first of a family is noted only now, since few have a second. */
static uint32_t marked_step(struct path_maker *m, uint32_t first_depth, uint32_t depth)
{
    const uint32_t twin = 1U << 31; /* keeps these keys apart from those of plain steps */
    const uint32_t plain = m->plain_steps.at[depth];
    struct step step = m->l->steps.at[plain];
    find_repeats(m, first_depth);
    uint32_t repeats = find_repeats(m, depth);
    if (!repeats)
        return plain;
    if (m->twins.at[plain].repeats == repeats)
        return m->twins.at[plain].step;
    uint32_t *id = other_step(m, pair_key(twin | repeats, plain));
    step.bits |= repeats;
    if (*id == ID_NONE)
        *id = add_step(m, step);
    m->twins.at[plain] = (struct twin_memo){repeats, *id};
    return *id;
}

static uint32_t frame_of(struct ids sites, size_t index)
{
    return sites.at[index] << 1 | (index > 0);
}

/* Replaces the frames after the first `shared` locations with those of `tail`. */
static void expand(struct path_maker *m, size_t shared, struct ids tail)
{
    const size_t usual = COUNT_OF(m->locations->first);
    const struct location_frames *locations = m->locations;
    uint32_t *depths = m->depths + shared;
    size_t depth = *depths;
    m->frames.len = 0;
    vec_reserve(&m->frames, depth + (tail.len + 1) * usual + 1);
    uint32_t *frames = m->frames.at;
    for (size_t i = 0; i < tail.len; i++) {
        const struct location_frames *location = &locations[tail.at[i]];
        memcpy(frames + depth, location, sizeof *location);
        if (location->count > usual) {
            struct ids sites = lists_get(&m->sites.by_location, tail.at[i]);
            vec_reserve(&m->frames, depth + sites.len + (tail.len - i) * usual + 1);
            frames = m->frames.at;
            for (size_t j = usual; j < sites.len; j++)
                frames[depth + j] = frame_of(sites, j);
        }
        depth += location->count;
        depths[i + 1] = (uint32_t)depth;
    }
    m->frames.len = depth;
}

static void add_path(struct path_maker *m, size_t shared_locations, struct ids tail)
{
    expand(m, shared_locations, tail);
    const uint32_t *frames = m->frames.at;
    const uint32_t length = (uint32_t)m->frames.len;
    /* The last frame that is shared may now call something else. */
    const uint32_t shared = MAX(m->depths[shared_locations], 1) - 1;
    id_vec *tails = &m->l->paths.tails;
    vec_reserve(tails, length - shared);
    vec_reserve(&m->plain_steps, length);
    uint32_t *out = tails->at + tails->len;
    uint32_t *plain_steps = m->plain_steps.at;
    uint32_t *family_depths = m->family_depths;
    const struct site_memo *memos = m->memos;
    for (uint32_t i = shared; i < length; i++) {
        const struct site_memo *memo = &memos[frames[i] >> 1];
        uint32_t call =
            i + 1 < length ? memos[frames[i + 1] >> 1].node << 1 | (frames[i + 1] & 1) : CALL_NONE;
        uint32_t step = plain_steps[i] =
            memo->first_call == call ? memo->first_step : plain_step(m, frames[i] >> 1, call);
        uint32_t first = MIN(family_depths[memo->family], i);
        if ((first < i) & (memos[frames[first] >> 1].family == memo->family))
            step = marked_step(m, first, i);
        else
            family_depths[memo->family] = i;
        *out++ = step;
    }
    tails->len += length - shared;
    prefix_lists_close(&m->l->paths, shared);
}

/* With show_from or prune_from, two stacks share only as much as their windows do. */
static void add_window(struct path_maker *m, const struct prefix_lists *stacks, uint32_t stack,
                       const struct cuts *cuts)
{
    prefix_lists_advance(stacks, stack, &m->stack);
    struct ids window = cuts_window(cuts, (struct ids){m->stack.at, m->stack.len});
    size_t start = (size_t)(window.at - m->stack.at);
    size_t shared = start == m->window_start ? prefix_lists_shared(stacks, stack) : 0;
    shared = MIN(MAX(shared, start) - start, MIN(window.len, m->window_length));
    m->window_start = start;
    m->window_length = window.len;
    add_path(m, shared, (struct ids){window.at + shared, window.len - shared});
}

static void prepare(struct path_maker *m, const struct profile *p, struct arena *scratch)
{
    const struct layout *l = m->l;
    m->memos = arena_alloc(scratch, m->sites.all.len, sizeof *m->memos);
    for (size_t i = 0; i < m->sites.all.len; i++)
        m->memos[i] = (struct site_memo){m->sites.all.at[i].node, m->sites.all.at[i].family,
                                         ID_NONE, ID_NONE};
    m->leaf_steps = arena_alloc(scratch, m->sites.all.len, sizeof *m->leaf_steps);
    memset(m->leaf_steps, 0xff, m->sites.all.len * sizeof *m->leaf_steps);
    vec_reserve(&m->l->steps, m->sites.all.len * 2);
    vec_reserve(&m->twins, m->sites.all.len * 2);
    numbering_reserve(&m->l->edges, m->sites.all.len);
    m->locations = arena_alloc(scratch, p->locations.len, sizeof *m->locations);
    for (uint32_t i = 0; i < p->locations.len; i++) {
        struct ids sites = lists_get(&m->sites.by_location, i);
        m->locations[i].count = (uint32_t)sites.len;
        for (size_t j = 0; j < MIN(sites.len, COUNT_OF(m->locations->first)); j++)
            m->locations[i].first[j] = frame_of(sites, j);
    }
    m->depths = arena_alloc(scratch, (size_t)p->stacks.longest + 1, sizeof(uint32_t));
    m->family_depths = arena_alloc(scratch, m->sites.family_count, sizeof(uint32_t));
    m->node_depths = arena_alloc(scratch, l->nodes.len, sizeof(uint32_t));
    m->routine_depths = arena_alloc(scratch, l->routines.len, sizeof(uint32_t));
    m->line_depths = arena_alloc(scratch, l->line_numbers.len, sizeof(uint32_t));
}

struct layout *layout_new(const struct profile *p, const struct query *q, const struct cuts *cuts)
{
    struct layout *l = mem_alloc(1, sizeof *l);
    struct path_maker m = {.l = l};
    struct arena scratch = {0};
    file_names_init(&l->files, p, q);
    sites_init(&m.sites, l, p, q, cuts);
    prepare(&m, p, &scratch);
    /* Room that is never written costs nothing, and growing later would. */
    prefix_lists_reserve(&l->paths, profile_stack_count(p), 2 * p->stacks.tails.len);
    for (uint32_t i = 0; i < profile_stack_count(p); i++) {
        if (cuts->has_show_from || cuts->has_prune_from)
            add_window(&m, &p->stacks, i, cuts);
        else
            add_path(&m, prefix_lists_shared(&p->stacks, i), prefix_lists_tail(&p->stacks, i));
    }
    sites_release(&m.sites);
    numbering_release(&m.other_keys);
    vec_release(&m.other_steps);
    vec_release(&m.twins);
    vec_release(&m.frames);
    vec_release(&m.plain_steps);
    vec_release(&m.stack);
    vec_release(&m.edge_depths);
    arena_release(&scratch);
    return l;
}

void layout_free(struct layout *l)
{
    if (!l)
        return;
    vec_release(&l->nodes);
    vec_release(&l->routines);
    vec_release(&l->line_numbers);
    vec_release(&l->steps);
    numbering_release(&l->edges);
    prefix_lists_release(&l->paths);
    intern_release(&l->node_names);
    file_names_release(&l->files);
    free(l);
}
