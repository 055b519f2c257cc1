/* Makes the picker's catalog from a folder or from a server's index. */
#ifndef PROFTOP_CLI_SHELF_H
#define PROFTOP_CLI_SHELF_H

#include "proftop/collect/fetch.h"
#include "proftop/collect/sets.h"
#include "proftop/ui/catalog.h"

#include "request.h"

/* A zeroed one is empty. */
struct shelf {
    struct catalog catalog;
    VEC(const char *) sources;    /* one for each entry */
    VEC(struct set_file *) files; /* the same, for a folder */
    struct set_list sets;
    struct fetch_index index;
    struct arena arena;
};

/* True for a folder or an index URL. */
bool shelf_is_place(const char *name);
/* Lists the request's first source if that is a place, and else the place that it is in. Fails if
 * that has no profiles; `s` is then unchanged. */
bool shelf_list(struct shelf *s, const struct request *r, struct error *err);
void shelf_describe(struct shelf *s, int entry);
/* Adds the time, the service and the pid, unescaped. */
void shelf_add_heading(struct buf *out, const struct set *set);
/* Adds a line for each entry of a server's index. */
void shelf_print_index(const struct shelf *s, struct buf *out);
void shelf_release(struct shelf *s);

#endif
