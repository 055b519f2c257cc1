/* Which label sets the filters on labels select. */
#ifndef PROFTOP_ENGINE_LABEL_MASK_H
#define PROFTOP_ENGINE_LABEL_MASK_H

#include "proftop/engine/query.h"

#include "tag_pattern.h"

/* Why a label set is left out: BLAME_NONE, BLAME_KEY plus the one key whose exact filters reject
 * it, or BLAME_SEVERAL. Faceting needs to know the one key. */
enum {
    BLAME_NONE,
    BLAME_SEVERAL,
    BLAME_KEY,
};

struct label_mask {
    uint32_t *blame; /* by label set */
    struct tag_match focus, ignore;
};

/* Release the mask even if this fails. */
bool label_mask_init(struct label_mask *m, const struct profile *p, const struct query *q,
                     struct error *err);
void label_mask_release(struct label_mask *m);

#endif
