#include "gc_join.h"

/* A place in the tree of the heap's paths, whose root is before the leaf. */
struct place {
    bool ends_a_site;
    gc_match_vec ending;   /* the samples with this very path */
    gc_match_vec cut_here; /* those of them that may have been cut */
    gc_match_vec going_on; /* those that pass through, if a site ends here */
};

struct gc_join {
    const struct profile *heap;
    struct numbering tree; /* by the place before, and a name from the heap's strings */
    VEC(struct place) places;
    gc_match_vec none;
};

/* A place's id is one more than its number in the tree, so that 0 can be the root. */
static uint32_t find_next(const struct gc_join *j, uint32_t place, uint32_t name)
{
    uint32_t found = name == ID_NONE ? ID_NONE : numbering_find(&j->tree, pair_key(place, name));
    return found == ID_NONE ? ID_NONE : found + 1;
}

static uint32_t heap_name(const struct gc_join *j, struct gc_step step)
{
    return step.function == ID_NONE ? 0 : j->heap->functions.at[step.function].name;
}

static void add_site(struct gc_join *j, const struct gc_path *site)
{
    uint32_t place = 0;
    for (size_t i = 0; i < site->length; i++) {
        place = numbering_add(&j->tree, pair_key(place, heap_name(j, site->steps.at[i]))) + 1;
        if (place == j->places.len)
            vec_push(&j->places, (struct place){0});
    }
    j->places.at[place].ends_a_site = true;
}

/* `names` has the heap's string for each function of the CPU profile. */
static void add_sample(struct gc_join *j, uint32_t sample, const struct gc_path *path,
                       const uint32_t *names)
{
    uint32_t place = 0;
    for (uint32_t depth = 1; depth <= path->length; depth++) {
        uint32_t function = path->steps.at[depth - 1].function;
        place = find_next(j, place, function == ID_NONE ? ID_NONE : names[function]);
        if (place == ID_NONE)
            return;
        struct place *at = &j->places.at[place];
        struct gc_match match = {sample, depth};
        if (depth == path->length)
            vec_push(&at->ending, match);
        if (depth == path->length && !path->whole)
            vec_push(&at->cut_here, match);
        if (depth < path->length && at->ends_a_site)
            vec_push(&at->going_on, match);
    }
}

struct gc_join *gc_join_new(const struct profile *cpu, struct ids samples,
                            const struct profile *heap, struct ids stacks)
{
    struct gc_join *j = mem_alloc(1, sizeof *j);
    struct gc_path path = {0};
    j->heap = heap;
    vec_push(&j->places, (struct place){0});
    for (size_t i = 0; i < stacks.len; i++) {
        gc_path_read(&path, heap, stacks.at[i]);
        add_site(j, &path);
    }
    uint32_t *names = mem_alloc(cpu->functions.len, sizeof *names);
    for (size_t i = 0; i < cpu->functions.len; i++)
        names[i] = intern_find(&heap->strings, profile_string(cpu, cpu->functions.at[i].name));
    for (size_t i = 0; i < samples.len; i++) {
        gc_path_read(&path, cpu, cpu->sample_stacks.at[samples.at[i]]);
        add_sample(j, samples.at[i], &path, names);
    }
    free(names);
    vec_release(&path.steps);
    return j;
}

const gc_match_vec *gc_join_find(struct gc_join *j, const struct gc_path *site)
{
    const gc_match_vec *shorter = &j->none;
    uint32_t place = 0;
    for (size_t i = 0; i < site->length; i++) {
        if (j->places.at[place].cut_here.len)
            shorter = &j->places.at[place].cut_here;
        place = find_next(j, place, heap_name(j, site->steps.at[i]));
    }
    const struct place *end = &j->places.at[place];
    return end->ending.len                     ? &end->ending
           : end->going_on.len && !site->whole ? &end->going_on
                                               : shorter;
}

void gc_join_free(struct gc_join *j)
{
    for (size_t i = 0; i < j->places.len; i++) {
        vec_release(&j->places.at[i].ending);
        vec_release(&j->places.at[i].cut_here);
        vec_release(&j->places.at[i].going_on);
    }
    vec_release(&j->places);
    numbering_release(&j->tree);
    free(j);
}
