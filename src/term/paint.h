/* Puts a canvas on the screen, in as many colours as the terminal has. */
#ifndef PROFTOP_TERM_PAINT_H
#define PROFTOP_TERM_PAINT_H

#include "proftop/ui/canvas.h"

#include "curses_api.h"

struct style {
    attr_t attributes;
    short pair;
};

struct palette {
    struct style roles[ROLE_COUNT];
};

void palette_init(struct palette *p);
void paint(const struct palette *p, const struct canvas *c);
/* Greys out what is on the screen and puts a note over it, until the next paint(). */
void paint_as_old(const struct palette *p, const char *note);

#endif
