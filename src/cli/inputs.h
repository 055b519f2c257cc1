/* Owns what is open, and keeps the workspace that shows it. */
#ifndef PROFTOP_CLI_INPUTS_H
#define PROFTOP_CLI_INPUTS_H

#include "material.h"

struct inputs {
    struct request request;
    struct material material;
    struct profile *estimated; /* in view in place of the material's profile, if not NULL */
    struct workspace workspace;
    struct arena names; /* the workspace's */
};

/* What a change has replaced. The screen needs it until it has moved on. A zeroed one is empty. */
struct outgoing {
    struct engine *engine;
    struct profile *estimated;
};

/* Starts with an empty profile. */
void inputs_init(struct inputs *in, const struct request *r);
/* Takes a part of `loaded`, which may be NULL and is left with what that replaces, and gives the
 * workspace a new engine. If the estimate fails, the rest is done and the estimate is off. */
bool inputs_change(struct inputs *in, const struct request *r, struct material *loaded,
                   enum material_part part, struct gc_settings gc, struct outgoing *old,
                   struct buf *notes, struct error *err);
void outgoing_release(struct outgoing *old);
void inputs_release(struct inputs *in);

#endif
