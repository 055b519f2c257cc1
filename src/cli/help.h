/* What proftop says about itself. */
#ifndef PROFTOP_CLI_HELP_H
#define PROFTOP_CLI_HELP_H

#include "proftop/base/buf.h"

#define PROFTOP_VERSION "0.1.0"

struct usage {
    const char *command; /* empty for the one that needs no word */
    const char *operands, *help;
    const char *topics; /* find its own flags; | separates them */
};

extern const struct usage usages[];
extern const size_t usage_count;

/* The topic is "all", "keys", a command, or a word to look for among the flags. Without one, or if
 * nothing mentions it, the text is the common cases, which fit 80x24. `out` must be empty. */
void help_add(struct buf *out, struct str topic);

#endif
