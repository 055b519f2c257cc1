/* What a log puts before each line of a program's output: a time, a host, a container's name. */
#ifndef PROFTOP_FORMATS_LOG_PREFIX_H
#define PROFTOP_FORMATS_LOG_PREFIX_H

#include "proftop/base/str.h"

/* Takes a prefix like `example` off `line`, if it has one. Its numbers and times may differ. */
bool log_prefix_strip(struct str example, struct str *line);

#endif
