/* What proftop says about itself. */
#ifndef PROFTOP_CLI_HELP_H
#define PROFTOP_CLI_HELP_H

#include "proftop/base/buf.h"

#define PROFTOP_VERSION "0.1.0"

void help_add(struct buf *out);

#endif
