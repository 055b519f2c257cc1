/* The commands that collect profiles, and the list of what they have collected. The command's own
 * word is not among `options->sources`. */
#ifndef PROFTOP_CLI_RUN_COLLECT_H
#define PROFTOP_CLI_RUN_COLLECT_H

#include "flags.h"

/* A zeroed one is empty. */
struct paths_to_open {
    VEC(const char *) paths;
    struct arena arena;
};

/* Takes one set and prints its paths. If `open` then has any, they are the sources for the explorer
 * or for the report that was asked for, and -work no longer applies: the set has the counts.
 * Release `open` either way. Signal handlers are as they were when this returns. */
bool run_capture(const struct options *options, struct paths_to_open *open, struct error *err);
void paths_to_open_release(struct paths_to_open *open);

/* Returns after -count captures, when the target ends, or when told to stop. */
bool run_watch(const struct options *options, struct error *err);

/* Prints a folder's sets, obeying -format, -nodecount and -output. Fails if it has none. */
bool run_list(const struct options *options, const char *folder, struct error *err);

#endif
