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
    id_vec frames; /* of the path being made: a site, shifted, and 1 if it is inlined */

    /* Marks hold the number of the last path in which something was seen, counted from 1. */
    uint32_t mark;
    uint32_t *family_seen, *family_repeats, *node_seen, *routine_seen, *line_seen;
    id_vec edge_seen;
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
        if (step.edge == m->edge_seen.len)
            vec_push(&m->edge_seen, 0);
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

static uint32_t bit_if_seen(uint32_t *seen, uint32_t mark, enum step_bit bit)
{
    bool again = *seen == mark;
    *seen = mark;
    return again ? bit : 0;
}

/* The step itself, or its twin that says which of its parts are repeats. */
static uint32_t marked_step(struct path_maker *m, uint32_t plain)
{
    const uint32_t twin = 1U << 31; /* keeps these keys apart from those of plain steps */
    struct step step = m->l->steps.at[plain];
    uint32_t repeats = bit_if_seen(&m->node_seen[step.node], m->mark, STEP_REPEATS_NODE) |
                       bit_if_seen(&m->routine_seen[step.routine], m->mark, STEP_REPEATS_ROUTINE) |
                       bit_if_seen(&m->line_seen[step.line], m->mark, STEP_REPEATS_LINE);
    if (step.edge != ID_NONE)
        repeats |= bit_if_seen(&m->edge_seen.at[step.edge], m->mark, STEP_REPEATS_EDGE);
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

static void expand(struct path_maker *m, struct ids stack)
{
    const size_t usual = COUNT_OF(m->locations->first);
    const struct location_frames *locations = m->locations;
    size_t depth = 0;
    vec_reserve(&m->frames, (stack.len + 1) * usual + 1);
    uint32_t *frames = m->frames.at;
    for (size_t i = stack.len; i-- > 0;) {
        const struct location_frames *location = &locations[stack.at[i]];
        memcpy(frames + depth, location, sizeof *location);
        if (location->count > usual) {
            struct ids sites = lists_get(&m->sites.by_location, stack.at[i]);
            vec_reserve(&m->frames, depth + sites.len + (i + 1) * usual + 1);
            frames = m->frames.at;
            for (size_t j = usual; j < sites.len; j++)
                frames[depth + j] = frame_of(sites, j);
        }
        depth += location->count;
    }
    m->frames.len = depth;
}

static void add_path(struct path_maker *m, struct ids stack)
{
    m->frames.len = 0;
    expand(m, stack);
    const uint32_t *frames = m->frames.at;
    const size_t depth = m->frames.len;
    const uint32_t mark = ++m->mark;
    id_vec *items = &m->l->paths.items;
    vec_reserve(items, depth);
    uint32_t *path = items->at + items->len;
    const struct site_memo *memos = m->memos;
    uint32_t *family_seen = m->family_seen;
    bool recursive = false;
    uint32_t call = CALL_NONE;
    for (size_t i = depth; i-- > 0;) {
        const struct site_memo *memo = &memos[frames[i] >> 1];
        path[i] = memo->first_call == call ? memo->first_step : plain_step(m, frames[i] >> 1, call);
        call = memo->node << 1 | (frames[i] & 1);
        if (family_seen[memo->family] == mark) {
            m->family_repeats[memo->family] = mark;
            recursive = true;
        }
        family_seen[memo->family] = mark;
    }
    for (size_t i = 0; recursive && i < depth; i++)
        if (m->family_repeats[m->memos[frames[i] >> 1].family] == mark)
            path[i] = marked_step(m, path[i]);
    items->len += depth;
    lists_close(&m->l->paths);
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
    m->family_seen = arena_alloc(scratch, m->sites.family_count, sizeof(uint32_t));
    m->family_repeats = arena_alloc(scratch, m->sites.family_count, sizeof(uint32_t));
    m->node_seen = arena_alloc(scratch, l->nodes.len, sizeof(uint32_t));
    m->routine_seen = arena_alloc(scratch, l->routines.len, sizeof(uint32_t));
    m->line_seen = arena_alloc(scratch, l->line_numbers.len, sizeof(uint32_t));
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
    vec_reserve(&l->paths.items, p->stacks.items.len + p->stacks.items.len / 2);
    for (uint32_t i = 0; i < profile_stack_count(p); i++)
        add_path(&m, cuts_window(cuts, lists_get(&p->stacks, i)));
    sites_release(&m.sites);
    numbering_release(&m.other_keys);
    vec_release(&m.other_steps);
    vec_release(&m.twins);
    vec_release(&m.frames);
    vec_release(&m.edge_seen);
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
    lists_release(&l->paths);
    intern_release(&l->node_names);
    file_names_release(&l->files);
    free(l);
}
