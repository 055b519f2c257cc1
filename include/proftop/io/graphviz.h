/* Runs Graphviz's dot. */
#ifndef PROFTOP_IO_GRAPHVIZ_H
#define PROFTOP_IO_GRAPHVIZ_H

#include "proftop/base/error.h"

/* Adds the SVG of a graph to `out`. A dot that takes longer than the limit is killed. */
bool graphviz_draw(struct str dot, int64_t limit_ms, struct buf *out, struct error *err);

#endif
