#include "report_hooks.h"

#include "proftop/formats/pprof_write.h"
#include "proftop/io/graphviz.h"

enum {
    /* Laying out thousands of nodes can take hours, during which the screen would be frozen. */
    DOT_LIMIT_MS = 120 * 1000
};

static bool draw_graph(struct str dot, struct buf *out, struct error *err)
{
    return graphviz_draw(dot, DOT_LIMIT_MS, out, err);
}

const struct report_hooks report_hooks = {pprof_write, draw_graph};
