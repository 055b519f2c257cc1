/* Loads the files that -work names. */
#ifndef PROFTOP_CLI_WORK_FILES_H
#define PROFTOP_CLI_WORK_FILES_H

#include "proftop/profile/work.h"

#include "flags.h"

/* Leaves `work` empty if there is no -work. Release it either way. */
bool work_files_load(const struct options *o, const struct profile *p, struct work *work,
                     struct work *base_work, struct buf *notes, struct error *err);

#endif
