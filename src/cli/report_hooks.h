/* Gives reports what their own layer cannot reach: the pprof writer and Graphviz. */
#ifndef PROFTOP_CLI_REPORT_HOOKS_H
#define PROFTOP_CLI_REPORT_HOOKS_H

#include "proftop/report/report.h"

extern const struct report_hooks report_hooks;

#endif
