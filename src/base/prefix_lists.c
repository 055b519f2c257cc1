#include "proftop/base/prefix_lists.h"

void prefix_lists_reserve(struct prefix_lists *l, size_t lists, size_t items)
{
    vec_reserve(&l->tails, items);
    vec_reserve(&l->lists, lists);
    vec_reserve(&l->sources, lists);
}

static void check_size(const struct prefix_lists *l)
{
    if (l->lists.len >= INT32_MAX || l->tails.len >= INT32_MAX)
        mem_exhausted();
}

void prefix_lists_close(struct prefix_lists *l, uint32_t shared)
{
    const uint32_t id = prefix_lists_count(l);
    uint32_t source = shared ? id - 1 : ID_NONE;
    check_size(l);
    while (shared && prefix_lists_shared(l, source) >= shared)
        source = l->sources.at[source];
    if (!l->tails.at)
        vec_reserve(&l->tails, 1);
    vec_push(&l->sources, source);
    vec_push(&l->lists, (struct prefix_list){shared, (uint32_t)l->tails.len});
    l->longest = MAX(l->longest, prefix_lists_length(l, id));
}

void prefix_lists_append(struct prefix_lists *l, const struct prefix_lists *from,
                         const uint32_t *map)
{
    const uint32_t lists_before = prefix_lists_count(l);
    const uint32_t items_before = (uint32_t)l->tails.len;
    prefix_lists_reserve(l, from->lists.len, from->tails.len);
    uint32_t *items = l->tails.at + items_before;
    for (size_t i = 0; i < from->tails.len; i++)
        items[i] = map ? map[from->tails.at[i]] : from->tails.at[i];
    l->tails.len += from->tails.len;
    for (size_t i = 0; i < from->lists.len; i++) {
        struct prefix_list list = from->lists.at[i];
        vec_push(&l->lists, (struct prefix_list){list.shared, items_before + list.end});
        vec_push(&l->sources, list.shared ? lists_before + from->sources.at[i] : ID_NONE);
    }
    l->longest = MAX(l->longest, from->longest);
    check_size(l);
}

void prefix_lists_release(struct prefix_lists *l)
{
    vec_release(&l->tails);
    vec_release(&l->lists);
    vec_release(&l->sources);
    l->longest = 0;
}

void prefix_lists_get(const struct prefix_lists *l, uint32_t id, id_vec *out)
{
    uint32_t missing = prefix_lists_length(l, id);
    out->len = 0;
    vec_reserve(out, missing);
    for (out->len = missing; missing; id = l->sources.at[id]) {
        uint32_t shared = prefix_lists_shared(l, id);
        memcpy(out->at + shared, prefix_lists_tail(l, id).at, (missing - shared) * sizeof *out->at);
        missing = shared;
    }
}

void prefix_lists_advance(const struct prefix_lists *l, uint32_t id, id_vec *out)
{
    struct ids tail = prefix_lists_tail(l, id);
    out->len = prefix_lists_shared(l, id);
    vec_append(out, tail.at, tail.len);
}

/* The first place from `at` on that holds a marked item, or `end`. */
static uint32_t next_marked(const uint32_t *items, uint32_t at, uint32_t end, const uint8_t *marks)
{
    while (at + 4 <= end &&
           !(marks[items[at]] | marks[items[at + 1]] | marks[items[at + 2]] | marks[items[at + 3]]))
        at += 4;
    while (at < end && !marks[items[at]])
        at++;
    return at;
}

/* Searches the tails as one array. A find settles every list that shares it. */
void prefix_lists_mark(const struct prefix_lists *l, const uint8_t *marks, uint8_t *out)
{
    const struct prefix_list *lists = l->lists.at;
    const uint32_t count = prefix_lists_count(l);
    const uint32_t end = (uint32_t)l->tails.len;
    memset(out, false, count);
    for (uint32_t id = 0, at = 0; (at = next_marked(l->tails.at, at, end, marks)) < end;) {
        while (lists[id].end <= at)
            id++;
        const uint32_t index = lists[id].shared + at - (id ? lists[id - 1].end : 0);
        do
            out[id++] = true;
        while (id < count && lists[id].shared > index);
        at = lists[id - 1].end;
    }
}

/* Goes backwards, so that the lists which share a prefix have been added up by the time that the
 * tail which holds it comes. */
void prefix_lists_spread(const struct prefix_lists *l, const int64_t *weights, uint32_t first,
                         uint32_t end, uint64_t *sums)
{
    uint64_t *owed = mem_alloc((size_t)l->longest + 1, sizeof *owed); /* by length of prefix */
    uint32_t longest_owed = 0;
    for (uint32_t id = end; id-- > 0 && (id >= first || longest_owed);) {
        const uint32_t shared = prefix_lists_shared(l, id);
        uint64_t sum = (uint64_t)weights[id];
        if (!sum && longest_owed <= shared)
            continue;
        struct ids tail = prefix_lists_tail(l, id);
        uint64_t *owed_in_tail = owed + shared + 1;
        for (size_t i = sum ? tail.len : longest_owed - shared; i-- > 0;) {
            sum += owed_in_tail[i];
            owed_in_tail[i] = 0;
            sums[tail.at[i]] += sum;
        }
        owed[shared] += sum;
        longest_owed = shared;
    }
    free(owed);
}
