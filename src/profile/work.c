#include "proftop/profile/work.h"

static struct buf index_key(uint32_t key, struct str value)
{
    struct buf bytes = {0};
    buf_printf(&bytes, "%u ", key);
    buf_add(&bytes, value);
    return bytes;
}

struct work_count *work_add(struct work *w, uint32_t key, struct str value)
{
    struct buf bytes = index_key(key, value);
    uint32_t id = intern_add(&w->index, buf_str(&bytes));
    buf_release(&bytes);
    if (id == w->counts.len)
        vec_push(&w->counts, (struct work_count){key, arena_str(&w->arena, value), 0});
    return &w->counts.at[id];
}

const struct work_count *work_find(const struct work *w, uint32_t key, struct str value)
{
    struct buf bytes = index_key(key, value);
    uint32_t id = intern_find(&w->index, buf_str(&bytes));
    buf_release(&bytes);
    return id == ID_NONE ? NULL : &w->counts.at[id];
}

bool work_covers(const struct work *w, uint32_t key)
{
    for (size_t i = 0; w && i < w->counts.len; i++)
        if (w->counts.at[i].key == key)
            return true;
    return false;
}

void work_release(struct work *w)
{
    vec_release(&w->counts);
    intern_release(&w->index);
    arena_release(&w->arena);
}
