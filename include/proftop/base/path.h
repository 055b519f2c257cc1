/* File paths as text. Nothing here touches the file system. */
#ifndef PROFTOP_BASE_PATH_H
#define PROFTOP_BASE_PATH_H

#include "proftop/base/buf.h"

/* The last element, ignoring slashes at the end. */
struct str path_base(struct str path);
/* All up to and including the last slash, or "." if there is none. */
struct str path_folder(struct str path);
/* Adds the path without empty, "." and cancelled ".." elements. Empty stays empty. */
void path_clean(struct buf *out, struct str path);
/* Adds the path, with the home directory in place of a leading "~/". */
void path_expand_home(struct buf *out, struct str path);

#endif
