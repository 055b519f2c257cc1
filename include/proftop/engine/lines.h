/* Weights by source line. */
#ifndef PROFTOP_ENGINE_LINES_H
#define PROFTOP_ENGINE_LINES_H

#include "proftop/engine/engine.h"

/* One function in one file; or, at the granularity of files, a whole file. */
struct routine {
    struct str name, file;
    int64_t start_line; /* 0 if unknown */
};

uint32_t engine_routine_count(struct engine *e);
const struct routine *engine_routines(struct engine *e);
/* Appends the routines that have code of this node. */
void engine_node_routines(struct engine *e, uint32_t node, id_vec *out);

/* The name of one of its lines at the granularity of lines, which an exact filter takes. */
struct str routine_line_name(const struct routine *routine, int64_t line, struct arena *arena);

struct line_call {
    uint32_t callee; /* a node */
    int64_t weight;  /* for ordering: a recursive call may count more than once */
};

struct line_sums {
    int64_t number; /* 0 if unknown */
    int64_t flat, cum;
    int64_t base_flat, base_cum;   /* filled in by listing_sums(), and scaled */
    const struct line_call *calls; /* heaviest first */
    size_t call_count;
};

/* Cum counts a sample once in the routine, and once in each line. */
struct routine_sums {
    uint32_t routine;
    int64_t flat, cum, base_flat, base_cum;
    const struct line_sums *lines; /* those with weight, in order */
    size_t line_count;
};

/* One result for each of `routines`, in the same order, allocated in `arena`. */
struct routine_sums *selection_lines(struct selection *s, struct ids routines, struct arena *arena);

#endif
