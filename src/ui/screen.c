/* Draws the whole screen: the header, each pane in its border, and the last line. */
#include "state.h"

enum {
    MIN_WIDTH = 24,
    MIN_HEIGHT = 6
};

static void draw_title(struct ui *ui, enum pane_id id, struct area line)
{
    const struct pane *pane = panes[id];
    bool active = id == ui_active(ui);
    area_fill(line, show_symbol(ui, active ? SYMBOL_HEAVY_RULE : SYMBOL_RULE),
              active ? ROLE_ACTIVE : ROLE_BORDER);
    int x = 1;
    if (id < PANE_PAGE)
        x = area_text(line, x, 0, show_text(ui, " %d %s", (int)id + 1, pane->name),
                      active ? ROLE_ACTIVE : ROLE_STRONG);
    int room = line.rect.width - x - 3;
    struct str title = show_head(ui, pane->title(ui, room), room);
    if (title.len) {
        x = area_puts(line, x, 0, " ", ROLE_TEXT);
        x = area_text(line, x, 0, title, id >= PANE_PAGE ? ROLE_ACTIVE : ROLE_DIM);
    }
    area_puts(line, x, 0, " ", ROLE_TEXT);
}

static void draw_pane(struct ui *ui, enum pane_id id, struct area screen)
{
    struct rect r = ui_pane_rect(ui, id);
    if (r.width <= 0)
        return;
    panes[id]->sync(ui);
    panes[id]->draw(ui, area_part(screen, r));
    draw_title(ui, id, area_row(screen, r.x, r.y - 1, r.width));
    if (r.x == 0)
        return;
    area_fill(area_part(screen, (struct rect){r.x - 1, r.y - 1, 1, r.height + 1}),
              show_symbol(ui, SYMBOL_DIVIDER), ROLE_BORDER);
    if (r.y - 1 == ui_pane_rect(ui, PANE_TOP).y - 1 ||
        ui_pane_rect(ui, PANE_TOP).width == ui->width)
        area_puts(screen, r.x - 1, r.y - 1, show_symbol(ui, SYMBOL_DIVIDER_TOP), ROLE_BORDER);
}

void ui_draw(struct ui *ui, struct canvas *canvas)
{
    arena_reset(&ui->scratch);
    canvas_reset(canvas, ui->width, ui->height, ui->charset);
    struct area screen = canvas_area(canvas);
    if (ui->width < MIN_WIDTH || ui->height < MIN_HEIGHT) {
        show_paragraphs(screen, STR("too small"), ROLE_TEXT);
        return;
    }
    header_draw(ui, screen);
    for (enum pane_id id = 0; id < PANE_COUNT; id++)
        draw_pane(ui, id, screen);
    footer_draw(ui, screen);
}
