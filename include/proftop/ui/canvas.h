/* A screen as a grid of cells. Panes draw roles on it; the terminal layer picks their colours. */
#ifndef PROFTOP_UI_CANVAS_H
#define PROFTOP_UI_CANVAS_H

#include "proftop/base/text.h"

enum {
    FLAME_COLOURS = 10
};

enum role {
    ROLE_TEXT,
    ROLE_DIM,
    ROLE_STRONG,
    ROLE_BORDER,
    ROLE_ACTIVE, /* the title of the pane that has the keys */
    ROLE_KEY,
    ROLE_FILTER,
    ROLE_BAR,
    ROLE_WARM,
    ROLE_HOT,
    ROLE_WARNING,
    ROLE_ERROR,
    ROLE_MATCH,
    ROLE_MORE,
    ROLE_LESS,
    ROLE_FLAME_MORE,
    ROLE_FLAME_LESS,
    ROLE_FLAME_MUTED,
    ROLE_FLAME_CURRENT,
    ROLE_FLAME, /* and the FLAME_COLOURS - 1 after it */
    ROLE_COUNT = ROLE_FLAME + FLAME_COLOURS,
};

/* How a cell under a cursor differs from its role. */
enum emphasis {
    EMPHASIS_NONE,
    EMPHASIS_RESTING, /* the cursor of a pane that does not have the keys */
    EMPHASIS_CURSOR,
};

struct cell {
    char text[13]; /* one character and its combining marks; empty after a wide one */
    uint8_t width;
    uint8_t role, emphasis;
};

/* A zeroed canvas has no cells. */
struct canvas {
    int width, height;
    enum charset charset;
    struct cell *cells;
    int caret_x, caret_y; /* where text is being typed; the first is negative if nowhere */
};

/* Blanks the canvas, and gives it this size. */
void canvas_reset(struct canvas *c, int width, int height, enum charset charset);
void canvas_release(struct canvas *c);
/* Adds the text of each row. With `roles`, a letter for the role of each cell follows. */
void canvas_dump(const struct canvas *c, bool roles, struct buf *out);

static inline struct cell *canvas_cell(const struct canvas *c, int x, int y)
{
    return &c->cells[(size_t)y * (size_t)c->width + (size_t)x];
}

struct rect {
    int x, y, width, height;
};

/* Part of a canvas. Drawing is relative to its corner, and clipped to it. */
struct area {
    struct canvas *canvas;
    struct rect rect;
};

struct area canvas_area(struct canvas *c);
struct area area_part(struct area a, struct rect part);
/* One row from `x` on, at most `width` cells. */
struct area area_row(struct area a, int x, int y, int width);

/* Both escape the text, and return the column after it. */
int area_text(struct area a, int x, int y, struct str text, enum role role);
int area_puts(struct area a, int x, int y, const char *text, enum role role);
/* The text ends just before column `right`. */
void area_text_right(struct area a, int right, int y, struct str text, enum role role);
/* Fills the whole area with one character. */
void area_fill(struct area a, const char *character, enum role role);
void area_emphasise(struct area a, enum emphasis emphasis);

#endif
