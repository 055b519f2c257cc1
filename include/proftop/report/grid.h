/* Two keys against each other, for the pane and for -crosstab. */
#ifndef PROFTOP_REPORT_GRID_H
#define PROFTOP_REPORT_GRID_H

#include "proftop/report/tag_rows.h"

struct grid_cell {
    int64_t weight, samples;
};

struct grid {
    uint32_t keys[2];
    tag_rows axes[2];        /* the rows, then the columns; each ends with its untagged rest */
    struct numbering places; /* of the cells that have samples */
    VEC(struct grid_cell) cells;
    int64_t total, largest; /* of the selection in the scope; the largest size of a cell */
};

/* With `ranges`, a key with many numbers is grouped. The rows' text is in `arena`. */
void grid_init(struct grid *g, struct engine *e, const uint32_t keys[2], struct tag_scope scope,
               bool ranges, struct arena *arena);
void grid_release(struct grid *g);
struct grid_cell grid_at(const struct grid *g, size_t row, size_t column);

#endif
