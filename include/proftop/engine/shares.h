/* The weight of each node, divided among groups of label sets that the caller chooses. */
#ifndef PROFTOP_ENGINE_SHARES_H
#define PROFTOP_ENGINE_SHARES_H

#include "proftop/engine/engine.h"

/* Which of a node's samples are divided. */
enum share_scope {
    SHARE_NONE,
    SHARE_FLAT,
    SHARE_CUM,
};

struct grouping {
    const uint32_t *by_label_set; /* below `count`, or ID_NONE for a set in no group */
    uint32_t count;
    /* A group that is lighter in the whole selection has no shares, which keeps them few when
     * every sample has a label of its own. */
    int64_t cutoff;
};

struct share {
    uint32_t node, group;
    int64_t weight;
    int64_t flat;  /* the part of the weight that ends at the node */
    int64_t count; /* the sum of the first sample type, which a mean divides by */
};

typedef VEC(struct share) share_vec;

/* `scopes` has one for each node. The result is good until the query changes. */
struct sharing *sharing_new(struct selection *s, const uint8_t *scopes);
void sharing_free(struct sharing *sharing);

/* Replaces `out` with a share for each node and group that have a sample in common. */
void sharing_divide(const struct sharing *sharing, struct grouping groups, share_vec *out);

#endif
