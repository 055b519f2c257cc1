/* The call graph after pprof's trimming, and the header that says what was trimmed. */
#ifndef PROFTOP_REPORT_TRIMMED_GRAPH_H
#define PROFTOP_REPORT_TRIMMED_GRAPH_H

#include "proftop/report/top_rows.h"

#include "printer.h"

struct trimmed_graph {
    top_rows rows; /* sorted */
    size_t dropped_nodes, before_node_count;
    bool whole; /* no row was removed by the cutoff or by the count */
    int64_t edge_cutoff;
};

/* Text is trimmed as pprof trims it. JSON and CSV are cut only by -nodecount. */
void trimmed_graph_init(struct trimmed_graph *g, const struct printer *p);
void trimmed_graph_release(struct trimmed_graph *g);
/* As in pprof, only the edges that are left after trimming decide. */
void trimmed_graph_mark_inlining(struct trimmed_graph *g, const struct printer *p);
/* Picks the one unit that the rows are printed in, and prints the header. */
void trimmed_graph_print_header(const struct trimmed_graph *g, struct printer *p);

#endif
