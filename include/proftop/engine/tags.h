/* Weights by label. */
#ifndef PROFTOP_ENGINE_TAGS_H
#define PROFTOP_ENGINE_TAGS_H

#include "proftop/engine/engine.h"

struct tag_scope {
    uint32_t node; /* only the samples that hold this node; ID_NONE for all */
    bool flat;     /* only those where it is the leaf */
    bool faceted;  /* each key ignores its own exact filters, so its other values stay in view */
    bool brief;    /* the sums by label of wide keys are not wanted, and may be wrong */
};

struct tag_sums {
    int64_t *labels;   /* by label; a sample with two values for a key counts in both */
    int64_t *untagged; /* by key */
    int64_t *totals;   /* by key: tagged and untagged, each sample once */
};

/* Lasts until a call with another scope, which has a node if this one had. Measures whose values
 * are equal share their sums, so that call may be for any of them. */
const struct tag_sums *selection_tags(struct selection *s, enum measure measure,
                                      struct tag_scope scope);

struct label_pair {
    uint32_t labels[2]; /* ID_NONE for untagged */
    int64_t weight;
};

typedef VEC(struct label_pair) label_pairs;

/* Appends the pairs of values of two keys that have weight. A pair may come more than once. */
void selection_label_pairs(struct selection *s, enum measure measure, struct tag_scope scope,
                           const uint32_t keys[2], label_pairs *out);

/* True if a -tag or -tag_range filter names this value, whether to keep or to skip it. */
bool filter_matches_label(const struct profile *p, const struct filter *filter,
                          const struct label *label);

#endif
