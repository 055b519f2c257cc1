/* No profile says that a stack was cut. The signs are a depth that is a usual limit, and a root
 * at which no stack of any other depth starts. */
#include "truncation.h"

/* Profilers differ in whether inlined and runtime frames count towards the limit. */
enum {
    SLACK = 3
};

uint32_t stack_entry_name(const struct profile *p, struct ids stack)
{
    for (size_t i = stack.len; i-- > 0;) {
        const struct location *l = &p->locations.at[stack.at[i]];
        if (l->frame_count == 0)
            return ID_NONE;
        uint32_t name =
            p->functions.at[p->frames.at[l->first_frame + l->frame_count - 1].function].name;
        /* Some versions of Go end every stack with this. */
        if (i == 0 || !str_is(profile_string(p, name), "runtime.goexit"))
            return name ? name : ID_NONE;
    }
    return ID_NONE;
}

static uint16_t limit_near(size_t depth)
{
    for (uint16_t limit = 32; limit <= 2048; limit *= 2)
        if (depth + SLACK >= limit && depth <= (size_t)limit + SLACK)
            return limit;
    return 0;
}

uint16_t *truncation_limits(const struct profile *p)
{
    const uint32_t count = profile_stack_count(p);
    uint16_t *limits = mem_alloc(count, sizeof *limits);
    uint8_t *proper_root = mem_alloc(intern_count(&p->strings), 1);
    uint8_t *exact = mem_alloc(count, 1);
    size_t longest = 0;
    for (uint32_t i = 0; i < count; i++) {
        struct ids stack = lists_get(&p->stacks, i);
        uint32_t root = stack_entry_name(p, stack);
        longest = MAX(longest, stack.len);
        if (root == ID_NONE || proper_root[root])
            continue;
        size_t frames = 0;
        for (size_t j = 0; j < stack.len; j++)
            frames += MAX(p->locations.at[stack.at[j]].frame_count, 1);
        limits[i] = limit_near(stack.len) == stack.len ? limit_near(stack.len) : limit_near(frames);
        exact[i] = limits[i] > 32 && (frames == limits[i] || stack.len == limits[i]);
        proper_root[root] = !limits[i];
    }
    for (uint32_t i = 0; i < count; i++)
        if (limits[i] && (proper_root[stack_entry_name(p, lists_get(&p->stacks, i))] ||
                          (!exact[i] && longest > (size_t)limits[i] + SLACK)))
            limits[i] = 0;
    free(proper_root);
    free(exact);
    return limits;
}
