#include "run_collect.h"

void paths_to_open_release(struct paths_to_open *open)
{
    vec_release(&open->paths);
    arena_release(&open->arena);
}
