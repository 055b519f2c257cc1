/* Carries out what the explorer orders: reading again, the GC estimate, another profile, and -live.
 */
#ifndef PROFTOP_CLI_HOST_H
#define PROFTOP_CLI_HOST_H

#include "proftop/ui/ui.h"

#include "inputs.h"
#include "job.h"
#include "live_copies.h"
#include "shelf.h"

struct host {
    struct ui_host calls;
    struct inputs *inputs;
    struct ui *ui; /* the caller sets it */
    int wake_fd;
    bool live; /* the caller sets it, and then calls host_serve() */

    struct job *job;       /* NULL while there is none */
    struct ui_order order; /* what it is for */
    bool ordered;          /* by a key, and not by -live */
    uint64_t stamp;        /* of the files in view */
    bool stale;            /* the last reading failed */
    int64_t stale_ms;      /* since when, in Unix time */
    bool renewed;          /* the profile in view is not the first */
    struct buf said;       /* the last reading's failure, or else its warnings */
    struct live_copies copies;

    struct shelf shelf;
    struct arena arena; /* names that the user has typed or picked */
};

/* `h` must stay where it is. */
void host_init(struct host *h, struct inputs *in);
/* The callback of struct term_waker: shows how the job is doing, or its result. */
void host_serve(void *host);
/* Waits for a fetch that a key has begun. */
void host_settle(struct host *h);
void host_release(struct host *h);

#endif
