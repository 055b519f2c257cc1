#include "proftop/collect/sources.h"

bool sources_load(const char *const *names, size_t count, const struct source_options *options,
                  struct loaded *out, struct error *err)
{
    out->profile = load_files(names, count, &options->load, err);
    return out->profile != NULL;
}

void loaded_release(struct loaded *l)
{
    profile_free(l->profile);
    profile_free(l->heap);
    vec_release(&l->saved);
    arena_release(&l->arena);
    *l = (struct loaded){0};
}
