/* Opens what the command line names, and owns it. */
#ifndef PROFTOP_CLI_INPUTS_H
#define PROFTOP_CLI_INPUTS_H

#include "console.h"
#include "flags.h"

struct inputs {
    struct workspace workspace;
    struct profile *profile;
    struct work work, base_work;
    struct arena arena;
};

/* Release the inputs even if this fails. It turns on the comparison that the options ask for. */
bool inputs_open(struct inputs *in, struct options *o, struct progress *progress, struct buf *notes,
                 struct error *err);
/* The callback of struct ui_host. The workspace gets a new engine; after a failure, nothing
 * changes. */
bool inputs_open_base(void *inputs, const char *path, struct buf *notes, struct error *err);
void inputs_release(struct inputs *in);

#endif
