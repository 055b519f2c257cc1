/* The first half of making a layout: what each frame that the cuts leave is counted under. */
#ifndef PROFTOP_ENGINE_SITES_H
#define PROFTOP_ENGINE_SITES_H

#include "layout.h"

/* A distinct pair of node and line. */
struct site {
    uint32_t node, routine, line;
    /* Sites that share a node, a routine or a line are all of one family. */
    uint32_t family;
};

struct sites {
    VEC(struct site) all;
    uint32_t family_count;
    struct lists by_location; /* from the outermost frame to the innermost */
};

/* Also fills the nodes, routines and lines of `l`. */
void sites_init(struct sites *sites, struct layout *l, const struct profile *p,
                const struct query *q, const struct cuts *cuts);
void sites_release(struct sites *sites);

#endif
