/* How much work was done for each label value while a profile ran: jobs, requests, rows. */
#ifndef PROFTOP_PROFILE_WORK_H
#define PROFTOP_PROFILE_WORK_H

#include "proftop/base/arena.h"
#include "proftop/profile/profile.h"

struct work_count {
    uint32_t key; /* of the profile that it was read for */
    struct str value;
    double count;
};

/* A zeroed one has no counts. */
struct work {
    struct str unit; /* "jobs" */
    VEC(struct work_count) counts;
    struct intern index; /* by key and value; ids equal positions in `counts` */
    struct arena arena;
};

/* The count for this value, which starts at 0 if it is new. */
struct work_count *work_add(struct work *w, uint32_t key, struct str value);
/* NULL if there is none. */
const struct work_count *work_find(const struct work *w, uint32_t key, struct str value);
/* `w` may be NULL. */
bool work_covers(const struct work *w, uint32_t key);
void work_release(struct work *w);

#endif
