/* The two things to do with an open profile: print a report, or explore it. */
#ifndef PROFTOP_CLI_RUN_H
#define PROFTOP_CLI_RUN_H

#include "inputs.h"

struct run {
    const struct options *options;
    struct inputs inputs;
    bool gate_failed;
    struct progress progress;
    struct buf notes; /* warnings that have not been shown yet */
};

bool run_report(struct run *r, struct error *err);
/* On the terminal, or with -screen as text. */
bool run_explorer(struct run *r, struct error *err);
bool write_standard_output(struct str bytes, struct error *err);

#endif
