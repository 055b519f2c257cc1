/* Shared by the two halves of the Flame pane: its cursor, and its drawing. */
#ifndef PROFTOP_UI_FLAME_STATE_H
#define PROFTOP_UI_FLAME_STATE_H

#include "proftop/report/flame.h"

#include "state.h"

struct flame_state {
    struct flame_graph graph;
    flame_boxes boxes;
    uint32_t zoom, cursor; /* branches */
    int top;               /* the depth of the first row in view */
    bool lost;             /* the current function has no frame wide enough to draw */

    /* What all that was made for. */
    uint64_t version, nodes_version;
    struct tree_shape shape;
    uint32_t node;
    int width;

    uint8_t *matches; /* by node; NULL without a search */
    int64_t matched;
    uint64_t search_version, matches_version;
};

/* The box of a branch, or the remainder that it is hidden in. NULL if it is out of the zoom. */
const struct flame_box *flame_box_of(const struct flame_state *f, uint32_t branch);
uint32_t flame_node_of(const struct flame_state *f, uint32_t branch);

void flame_draw(struct ui *ui, struct area a);
struct str flame_title(struct ui *ui, int width);
struct str flame_describe(struct ui *ui);

#endif
