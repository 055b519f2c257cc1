#include "layout.h"

#include "sites.h"

/* A site nearly always calls what it called last time, which saves a hash lookup per frame. */
struct site_memo {
    uint32_t node, family;
    uint32_t call, step; /* the last call made from here, and its step */
};

/* A location's sites. Most have one, which `first` holds to save a trip to memory. */
struct location_sites {
    uint32_t first, count;
};

struct path_maker {
    struct layout *l;
    struct sites sites;
    struct site_memo *memos;
    struct location_sites *locations;
    struct numbering step_ids;
    id_vec frames; /* of the path being made: a site, shifted, and 1 if it is inlined */

    /* Marks hold the number of the last path in which something was seen, counted from 1. */
    uint32_t mark;
    uint32_t *family_seen, *family_repeats, *node_seen, *routine_seen, *line_seen;
    id_vec edge_seen;
};

/* A call is its callee's node, shifted, and 1 if that is inlined. */
#define CALL_NONE (ID_NONE - 1)

static uint32_t plain_step(struct path_maker *m, uint32_t site_id, uint32_t call)
{
    struct layout *l = m->l;
    uint32_t id = numbering_add(&m->step_ids, pair_key(site_id, call));
    if (id < l->steps.len)
        return id;
    const struct site *site = &m->sites.all.at[site_id];
    struct step step = {site->node, site->routine, site->line, ID_NONE, ID_NONE, 0};
    if (call != CALL_NONE) {
        step.callee = call >> 1;
        step.bits = call & 1 ? STEP_CALLS_INLINED : 0;
    }
    if (step.callee != ID_NONE && step.callee != step.node) {
        step.edge = numbering_add(&l->edges, pair_key(step.node, step.callee));
        if (step.edge == m->edge_seen.len)
            vec_push(&m->edge_seen, 0);
    }
    vec_push(&l->steps, step);
    return id;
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
    uint32_t id = numbering_add(&m->step_ids, pair_key(twin | repeats, plain));
    step.bits |= repeats;
    if (id == m->l->steps.len)
        vec_push(&m->l->steps, step);
    return id;
}

static void expand(struct path_maker *m, struct ids stack)
{
    id_vec frames = m->frames;
    frames.len = 0;
    vec_reserve(&frames, stack.len);
    for (size_t i = stack.len; i-- > 0;) {
        struct location_sites location = m->locations[stack.at[i]];
        if (location.count == 1) {
            frames.at[frames.len++] = location.first << 1;
            continue;
        }
        struct ids sites = lists_get(&m->sites.by_location, stack.at[i]);
        vec_reserve(&frames, sites.len + i);
        for (size_t j = 0; j < sites.len; j++)
            frames.at[frames.len++] = sites.at[j] << 1 | (j > 0);
    }
    m->frames = frames;
}

static void add_path(struct path_maker *m, struct ids stack)
{
    expand(m, stack);
    const uint32_t *frames = m->frames.at;
    const size_t depth = m->frames.len;
    const uint32_t mark = ++m->mark;
    id_vec *items = &m->l->paths.items;
    vec_reserve(items, depth);
    uint32_t *path = items->at + items->len;
    bool recursive = false;
    uint32_t call = CALL_NONE;
    for (size_t i = depth; i-- > 0;) {
        struct site_memo *memo = &m->memos[frames[i] >> 1];
        if (memo->call != call) {
            memo->call = call;
            memo->step = plain_step(m, frames[i] >> 1, call);
        }
        path[i] = memo->step;
        call = memo->node << 1 | (frames[i] & 1);
        if (m->family_seen[memo->family] == mark) {
            m->family_repeats[memo->family] = mark;
            recursive = true;
        }
        m->family_seen[memo->family] = mark;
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
    m->locations = arena_alloc(scratch, p->locations.len, sizeof *m->locations);
    for (uint32_t i = 0; i < p->locations.len; i++) {
        struct ids sites = lists_get(&m->sites.by_location, i);
        m->locations[i] =
            (struct location_sites){sites.len ? sites.at[0] : ID_NONE, (uint32_t)sites.len};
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
    for (uint32_t i = 0; i < lists_count(&p->stacks); i++)
        add_path(&m, cuts_window(cuts, lists_get(&p->stacks, i)));
    sites_release(&m.sites);
    numbering_release(&m.step_ids);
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
