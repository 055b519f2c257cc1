/* A node is a row of the top table: a function, a file, a line or an address, by the query's
 * granularity. Its id holds for as long as engine_nodes_version() stays the same. */
#ifndef PROFTOP_ENGINE_NODES_H
#define PROFTOP_ENGINE_NODES_H

#include "proftop/engine/engine.h"

struct node {
    struct str name;     /* as reports print it */
    struct str function; /* empty if unsymbolized, and for a whole file */
    struct str file;     /* empty unless the granularity tells files apart */
    int64_t line;        /* 0 unless it tells lines apart */
    uint64_t address;
};

uint64_t engine_nodes_version(struct engine *e);
uint32_t engine_node_count(struct engine *e);
const struct node *engine_nodes(struct engine *e);
/* The node of this name, or ID_NONE. */
uint32_t engine_find_node(struct engine *e, struct str name);
/* By node: the place of its name among all names, from 1. It pays if rows are sorted often. */
const uint32_t *engine_name_ranks(struct engine *e);

/* By node. Cum counts a sample once, however often the node is in its stack. */
struct node_sums {
    int64_t *flat, *cum;
};

const struct node_sums *selection_nodes(struct selection *s, enum measure measure);
/* The sum over the samples that hold any node that `wanted` marks, each counted once. */
int64_t selection_sum_through(struct selection *s, enum measure measure, const uint8_t *wanted);
/* The size of the samples whose leaf is an address without a symbol. */
int64_t selection_unsymbolized(struct selection *s);

#endif
