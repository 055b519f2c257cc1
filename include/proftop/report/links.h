/* The call graph's edges as each of their ends sees them, for Callers and for -peek. */
#ifndef PROFTOP_REPORT_LINKS_H
#define PROFTOP_REPORT_LINKS_H

#include "proftop/engine/edges.h"
#include "proftop/report/comparison.h"

struct link {
    uint32_t node, other;
    bool to_callee, inlined;
    struct str other_name;
    struct change change; /* without a comparison, its delta is the weight */
};

typedef VEC(struct link) link_vec;

/* Replaces `out` with the links of one node, or with ID_NONE of all: by node, callers before
 * callees, and then the heaviest first. */
void links_collect(struct engine *e, const struct comparison *c, uint32_t node, link_vec *out);

#endif
