#include "sites.h"

/* What every frame of one function has in common; ID_NONE until one is seen. */
struct function_memo {
    uint32_t node, routine, family;
};

struct site_maker {
    struct sites *sites;
    struct layout *l;
    const struct profile *p;
    const struct query *q;
    struct function_memo *memos; /* by function, and one more for unsymbolized frames */
    struct numbering families, routines, lines, wide_numbers, other_keys;
    id_vec first_sites, other_sites; /* by line, and by other key */
    struct buf name;
};

static uint32_t node_of(struct site_maker *m, const struct location *location,
                        const struct frame *frame, struct function_memo *memo)
{
    if (memo->node != ID_NONE)
        return memo->node;
    const struct query *q = m->q;
    bool columns = q->show_columns || (q->granularity == GRANULARITY_ADDRESSES && !q->no_inlines);
    struct row_parts parts =
        row_parts_of(m->p, &m->l->files, location, frame, q->granularity, columns);
    m->name.len = 0;
    row_name_add(&m->name, &parts);
    size_t name_len = m->name.len;
    bool whole_file = q->granularity == GRANULARITY_FILES;
    bool named = parts.function.len || (whole_file && parts.file.len);
    if (!named) {
        /* pprof tells nameless frames apart by more than it prints. */
        int64_t start[] = {frame && !whole_file ? m->p->functions.at[frame->function].start_line
                                                : 0};
        buf_add(&m->name, INTERN_KEY(start));
        buf_add(&m->name, parts.binary);
    }
    uint32_t node = intern_add(&m->l->node_names, buf_str(&m->name));
    if (node == m->l->nodes.len)
        vec_push(
            &m->l->nodes,
            (struct node){{NULL, name_len}, parts.function, parts.file, parts.line, parts.address});
    if (named && q->granularity < GRANULARITY_LINES)
        memo->node = node;
    return node;
}

static void find_routine(struct site_maker *m, const struct frame *frame,
                         struct function_memo *memo)
{
    struct layout *l = m->l;
    bool whole_file = m->q->granularity == GRANULARITY_FILES;
    struct function f =
        frame && !whole_file ? m->p->functions.at[frame->function] : (struct function){0};
    uint32_t file = frame ? l->files.by_function[frame->function] : 0;
    memo->family = numbering_add(&m->families, whole_file ? file : f.name);
    memo->routine = numbering_add(&m->routines, pair_key(f.name, file));
    if (memo->routine == l->routines.len)
        vec_push(&l->routines, (struct routine){profile_string(m->p, f.name),
                                                intern_get(&l->files.names, file), 0});
    int64_t *start = &l->routines.at[memo->routine].start_line;
    if (f.start_line > 0 && (*start == 0 || f.start_line < *start))
        *start = f.start_line;
}

static uint32_t line_of(struct site_maker *m, uint32_t routine, int64_t number)
{
    const uint32_t wide = 1U << 31;
    uint32_t narrow = (uint64_t)number < wide
                          ? (uint32_t)number
                          : wide | numbering_add(&m->wide_numbers, (uint64_t)number);
    uint32_t line = numbering_add(&m->lines, pair_key(routine, narrow));
    if (line == m->l->line_numbers.len)
        vec_push(&m->l->line_numbers, number);
    return line;
}

static void add_site(struct site_maker *m, const struct location *location,
                     const struct frame *frame)
{
    struct function_memo *memo = &m->memos[frame ? frame->function : m->p->functions.len];
    if (memo->routine == ID_NONE)
        find_routine(m, frame, memo);
    struct site site = {
        .node = node_of(m, location, frame, memo),
        .routine = memo->routine,
        .line = line_of(m, memo->routine, frame ? frame->line : 0),
        .family = memo->family,
    };
    /* A line nearly always has one node, so its first site needs no hashing. */
    if (site.line == m->first_sites.len)
        vec_push(&m->first_sites, (uint32_t)m->sites->all.len);
    uint32_t id = m->first_sites.at[site.line];
    if (id < m->sites->all.len && m->sites->all.at[id].node != site.node) {
        uint32_t other = numbering_add(&m->other_keys, pair_key(site.node, site.line));
        if (other == m->other_sites.len)
            vec_push(&m->other_sites, (uint32_t)m->sites->all.len);
        id = m->other_sites.at[other];
    }
    if (id == m->sites->all.len)
        vec_push(&m->sites->all, site);
    vec_push(&m->sites->by_location.items, id);
}

static void add_location(struct site_maker *m, const struct location *location,
                         const struct cuts *cuts)
{
    if (location->frame_count == 0)
        add_site(m, location, NULL);
    for (uint32_t i = location->frame_count; i-- > 0;) {
        if (cuts->frames[location->first_frame + i])
            continue;
        add_site(m, location, &m->p->frames.at[location->first_frame + i]);
        if (m->q->no_inlines)
            break;
    }
}

void sites_init(struct sites *sites, struct layout *l, const struct profile *p,
                const struct query *q, const struct cuts *cuts)
{
    *sites = (struct sites){0};
    struct site_maker m = {.sites = sites, .l = l, .p = p, .q = q};
    numbering_reserve(&m.families, p->functions.len);
    numbering_reserve(&m.routines, p->functions.len);
    numbering_reserve(&m.lines, p->locations.len);
    m.memos = mem_alloc(p->functions.len + 1, sizeof *m.memos);
    for (size_t i = 0; i <= p->functions.len; i++)
        m.memos[i] = (struct function_memo){ID_NONE, ID_NONE, ID_NONE};
    for (size_t i = 0; i < p->locations.len; i++) {
        if (!(cuts->locations[i] & CUT_GONE))
            add_location(&m, &p->locations.at[i], cuts);
        lists_close(&sites->by_location);
    }
    /* The names have stopped moving. */
    for (uint32_t i = 0; i < l->nodes.len; i++)
        l->nodes.at[i].name.ptr = intern_get(&l->node_names, i).ptr;
    sites->family_count = (uint32_t)m.families.keys.len;
    free(m.memos);
    numbering_release(&m.families);
    numbering_release(&m.routines);
    numbering_release(&m.lines);
    numbering_release(&m.wide_numbers);
    numbering_release(&m.other_keys);
    vec_release(&m.first_sites);
    vec_release(&m.other_sites);
    buf_release(&m.name);
}

void sites_release(struct sites *sites)
{
    vec_release(&sites->all);
    lists_release(&sites->by_location);
}
