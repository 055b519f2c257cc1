/* Profiles made from another by changing its stacks. Strings, labels, columns and the order of
 * samples stay as they are. Each returns NULL if there is nothing to change. */
#ifndef PROFTOP_ENGINE_REWRITE_H
#define PROFTOP_ENGINE_REWRITE_H

#include "proftop/engine/query.h"
#include "proftop/profile/profile.h"

/* Applies the profile's own drop_frames and keep_frames. Like pprof, it ignores bad ones. */
struct profile *rewrite_drop_frames(const struct profile *p);
/* Adds the frames of the query's tagroot and tagleaf. */
struct profile *rewrite_label_frames(const struct profile *p, const struct query *q,
                                     void (*notify)(void *context), void *context);

#endif
