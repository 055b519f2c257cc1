#include "paint.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT = -1,
    BLACK_256 = 16,
    /* The default colours. Curses returns to pair 0 by resetting everything, in twice the bytes. */
    PLAIN_PAIR = ROLE_COUNT
};

struct look {
    short foreground, background;
    attr_t attributes;
};

/* For 256 colours, for 8, and for none. Text colours are mid-tones, which can be read on light
 * and dark backgrounds; whatever has a background sets both colours. Of the 8, only red and magenta
 * will do for text: blue is lost on black, and the others on white. */
static const struct look looks[ROLE_FLAME][3] = {
    [ROLE_TEXT] = {{DEFAULT, DEFAULT, 0}, {DEFAULT, DEFAULT, 0}, {0, 0, 0}},
    [ROLE_DIM] = {{244, DEFAULT, 0}, {DEFAULT, DEFAULT, 0}, {0, 0, 0}},
    [ROLE_STRONG] = {{DEFAULT, DEFAULT, A_BOLD}, {DEFAULT, DEFAULT, A_BOLD}, {0, 0, A_BOLD}},
    [ROLE_BORDER] = {{242, DEFAULT, 0}, {DEFAULT, DEFAULT, 0}, {0, 0, 0}},
    [ROLE_ACTIVE] = {{32, DEFAULT, A_BOLD}, {DEFAULT, DEFAULT, A_BOLD}, {0, 0, A_BOLD}},
    [ROLE_KEY] = {{32, DEFAULT, A_BOLD}, {DEFAULT, DEFAULT, A_BOLD}, {0, 0, A_BOLD}},
    [ROLE_FILTER] = {{29, DEFAULT, A_BOLD}, {COLOR_BLACK, COLOR_GREEN, 0}, {0, 0, A_BOLD}},
    [ROLE_BAR] = {{67, DEFAULT, 0}, {COLOR_CYAN, DEFAULT, 0}, {0, 0, 0}},
    [ROLE_WARM] = {{136, DEFAULT, 0}, {COLOR_MAGENTA, DEFAULT, 0}, {0, 0, 0}},
    [ROLE_HOT] = {{202, DEFAULT, A_BOLD}, {COLOR_RED, DEFAULT, A_BOLD}, {0, 0, A_BOLD}},
    [ROLE_WARNING] = {{166, DEFAULT, 0}, {COLOR_MAGENTA, DEFAULT, 0}, {0, 0, A_BOLD}},
    [ROLE_ERROR] = {{196, DEFAULT, A_BOLD}, {COLOR_RED, DEFAULT, A_BOLD}, {0, 0, A_BOLD}},
    [ROLE_MATCH] = {{BLACK_256, 213, 0},
                    {COLOR_WHITE, COLOR_MAGENTA, A_BOLD},
                    {0, 0, A_BOLD | A_UNDERLINE}},
    /* Orange against blue, which stay apart in every common kind of colour blindness. */
    [ROLE_MORE] = {{166, DEFAULT, A_BOLD}, {COLOR_RED, DEFAULT, A_BOLD}, {0, 0, A_BOLD}},
    [ROLE_LESS] = {{33, DEFAULT, A_BOLD}, {DEFAULT, DEFAULT, A_BOLD}, {0, 0, A_BOLD}},
    [ROLE_FLAME_MORE] = {{BLACK_256, 214, 0},
                         {COLOR_BLACK, COLOR_YELLOW, 0},
                         {0, 0, A_BOLD | A_UNDERLINE}},
    [ROLE_FLAME_LESS] = {{BLACK_256, 75, 0},
                         {COLOR_WHITE, COLOR_BLUE, A_BOLD},
                         {0, 0, A_BOLD | A_UNDERLINE}},
    [ROLE_FLAME_MUTED] = {{237, 249, 0}, {DEFAULT, DEFAULT, A_UNDERLINE}, {0, 0, A_UNDERLINE}},
    [ROLE_FLAME_CURRENT] = {{231, 25, A_BOLD},
                            {COLOR_WHITE, COLOR_BLUE, A_BOLD},
                            {0, 0, A_BOLD | A_UNDERLINE}},
};

static struct look flame_look(int index, int depth)
{
    static const short rich[FLAME_COLOURS] = {183, 222, 150, 116, 217, 186, 153, 216, 180, 115};
    static const short basic[] = {COLOR_YELLOW, COLOR_GREEN, COLOR_CYAN};
    if (depth == 0)
        return (struct look){BLACK_256, rich[index], 0};
    return (struct look){COLOR_BLACK, basic[index % (int)COUNT_OF(basic)],
                         depth == 2 ? A_UNDERLINE : 0};
}

/* An index into a row of `looks`. */
static int colour_depth(void)
{
    const char *no_colour = getenv("NO_COLOR");
    if ((no_colour && no_colour[0]) || !has_colors() || start_color() == ERR)
        return 2;
    if (use_default_colors() == ERR || COLOR_PAIRS <= ROLE_COUNT || COLORS < 8)
        return 2;
    /* Beyond 256, colour numbers are RGB values. */
    return COLORS == 256 ? 0 : 1;
}

void palette_init(struct palette *p)
{
    int depth = colour_depth();
    for (short role = 0; role < (short)ROLE_COUNT; role++) {
        struct look look =
            role < ROLE_FLAME ? looks[role][depth] : flame_look(role - ROLE_FLAME, depth);
        short pair = (short)(look.foreground == DEFAULT ? PLAIN_PAIR : role);
        bool coloured = depth < 2 && init_pair(pair, look.foreground, look.background) == OK;
        p->roles[role] = (struct style){look.attributes, (short)(coloured ? pair : 0)};
    }
}

static struct style style_of(const struct palette *p, const struct cell *cell)
{
    struct style style = p->roles[cell->role];
    if (cell->emphasis == EMPHASIS_CURSOR)
        return (struct style){A_REVERSE | (style.attributes & A_BOLD), p->roles[ROLE_TEXT].pair};
    if (cell->emphasis == EMPHASIS_RESTING)
        style.attributes |= A_BOLD;
    return style;
}

void paint(const struct palette *p, const struct canvas *c)
{
    bkgdset(COLOR_PAIR(p->roles[ROLE_TEXT].pair));
    erase();
    for (int y = 0; y < c->height; y++) {
        for (int x = 0; x < c->width; x++) {
            const struct cell *cell = canvas_cell(c, x, y);
            wchar_t characters[CCHARW_MAX + 1] = {0};
            size_t count = 0;
            for (struct str rest = str_of(cell->text); rest.len && count < CCHARW_MAX;) {
                uint32_t code;
                rest = str_tail(rest, utf8_decode(rest, &code));
                characters[count++] = (wchar_t)code;
            }
            struct style style = style_of(p, cell);
            cchar_t glyph;
            /* Each cell is placed, in case the C library's idea of a width differs from ours. */
            if (count && setcchar(&glyph, characters, style.attributes, style.pair, NULL) == OK)
                mvadd_wch(y, x, &glyph);
        }
    }
    curs_set(c->caret_x >= 0);
    leaveok(stdscr, c->caret_x < 0);
    if (c->caret_x >= 0)
        move(c->caret_y, c->caret_x);
    refresh();
}

void paint_as_old(const struct palette *p, const char *note)
{
    for (int y = 0; y < LINES; y++)
        mvchgat(y, 0, -1, A_DIM, p->roles[ROLE_DIM].pair, NULL);
    attron(A_REVERSE);
    mvaddstr(0, MAX(COLS - (int)strlen(note), 0), note);
    attroff(A_REVERSE);
    refresh();
}
