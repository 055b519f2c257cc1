#ifndef PROFTOP_COLLECT_SET_PRUNE_H
#define PROFTOP_COLLECT_SET_PRUNE_H

#include "proftop/base/error.h"

/* Removes all but the newest `keep` of the sets that this user's watch wrote in the folder, in any
 * run. It removes only the files that their records name. Failures go to `notes`. */
void sets_prune(const char *folder, size_t keep, struct buf *notes);

#endif
