/* Flame: what it looks like. */
#include "proftop/profile/names.h"

#include "flame_state.h"

/* The same package has the same colour in every profile and every run. */
static enum role package_role(const struct node *node)
{
    if (name_is_runtime(node->function) || (node->function.len == 0 && node->file.len == 0))
        return ROLE_FLAME_MUTED;
    struct str package = name_package(node->function);
    if (package.len == 0)
        package = node->file.len ? node->file : node->function;
    uint32_t hash = 0;
    for (size_t i = 0; i < package.len; i++)
        hash = (hash ^ (uint8_t)package.ptr[i]) * 0x9e3779b1U;
    return (enum role)(ROLE_FLAME + (hash >> 16) % FLAME_COLOURS);
}

static struct str root_name(struct ui *ui)
{
    return show_text(
        ui, "all %s",
        show_weight(ui, selection_sum(ui->flame->graph.selection, MEASURE_WEIGHT)).ptr);
}

/* The first cell parts a frame from its neighbour, and marks it where there is no colour. */
static void draw_frame(struct ui *ui, struct area a, const struct flame_box *box)
{
    const struct flame_state *f = ui->flame;
    if (box->branch == TREE_ROOT) {
        area_fill(a, " ", ROLE_FLAME_MUTED);
        area_text(a, 1, 0, root_name(ui), ROLE_FLAME_MUTED);
        return;
    }
    uint32_t node = flame_node_of(f, box->branch);
    bool current = node == f->node;
    bool matched = f->matches && f->matches[node];
    enum role role = package_role(&engine_nodes(ui->engine)[node]);
    if (f->matches)
        role = matched ? ROLE_MATCH : ROLE_FLAME_MUTED;
    else if (current)
        role = ROLE_FLAME_CURRENT;
    /* A remainder may cover the last cell. */
    const struct flame_box *next = box + 1;
    if (next < f->boxes.at + f->boxes.len && next->depth == box->depth && next->left < box->right)
        a.rect.width--;
    bool closed = current && a.rect.width >= 10; /* a narrow frame needs the cell for its name */
    int room = a.rect.width - 1 - closed;
    area_fill(a, " ", role);
    if (closed)
        area_puts(a, a.rect.width - 1, 0, "]", role);
    area_puts(a, 0, 0, current ? "[" : matched ? "*" : show_symbol(ui, SYMBOL_DIVIDER), role);
    if (room < 2)
        return;
    int x = area_text(a, 1, 0, show_node(ui, node, room, NAME_TERSE), role);
    struct str share = show_percent(
        ui, tree_weights(f->graph.tree, f->graph.selection, MEASURE_WEIGHT)[box->branch]);
    if (x + (int)share.len + 1 <= room)
        area_text(a, x + 1, 0, share, role);
}

/* Shows as much of the path to the cursor as it can, and a little of what is below it. */
static void scroll(struct ui *ui, const struct flame_box *cursor, int height)
{
    struct flame_state *f = ui->flame;
    int rows = (int)vec_last(&f->boxes).depth + 1;
    int depth = cursor ? (int)cursor->depth : 0;
    int below = MIN(height / 3, 4);
    if (ui_active(ui) != PANE_FLAME || f->lost)
        f->top = 0;
    f->top = CLAMP(f->top, depth + below - height + 1, depth - (height > 2));
    f->top = CLAMP(f->top, 0, rows - height);
}

void flame_draw(struct ui *ui, struct area a)
{
    const struct flame_state *f = ui->flame;
    if (f->boxes.len == 0)
        return;
    const struct flame_box *cursor = flame_box_of(f, f->cursor);
    scroll(ui, cursor, a.rect.height);
    for (const struct flame_box *box = f->boxes.at; box < f->boxes.at + f->boxes.len; box++) {
        struct area cells =
            area_row(a, box->left, (int)box->depth - f->top, box->right - box->left);
        if (cells.rect.height == 0)
            continue;
        if (box->narrow_count)
            area_fill(cells, show_symbol(ui, SYMBOL_REMAINDER), ROLE_DIM);
        else
            draw_frame(ui, cells, box);
    }
    if (!cursor || ui_active(ui) != PANE_FLAME)
        return;
    struct area cells =
        area_row(a, cursor->left, (int)cursor->depth - f->top, cursor->right - cursor->left);
    area_puts(cells, 0, 0, ">", ROLE_TEXT);
    area_emphasise(cells, EMPHASIS_CURSOR);
}

struct str flame_title(struct ui *ui, int width)
{
    (void)width;
    const struct flame_state *f = ui->flame;
    if (f->boxes.len == 0)
        return STR("");
    struct buf text = {0};
    if (f->matches)
        buf_printf(&text, "matched %s (%s), ", show_weight(ui, f->matched).ptr,
                   show_percent(ui, f->matched).ptr);
    if (flame_size(&f->graph, TREE_ROOT) != selection_sum(f->graph.selection, MEASURE_WEIGHT))
        buf_puts(&text, "widths ignore signs, ");
    if (f->shape.inverted)
        buf_puts(&text, "inverted, ");
    if (f->shape.folded)
        buf_puts(&text, "recursion folded, ");
    if (f->zoom != TREE_ROOT)
        buf_printf(&text, "zoomed to %.*s, ",
                   STR_ARG(show_node(ui, flame_node_of(f, f->zoom), 28, NAME_TERSE)));
    int rows = (int)vec_last(&f->boxes).depth + 1;
    int height = ui_pane_rect(ui, PANE_FLAME).height;
    if (rows > height)
        buf_printf(&text, "rows %d-%d of %d, ", f->top + 1, f->top + height, rows);
    const struct flame_box *cursor = flame_box_of(f, f->cursor);
    if ((f->lost || (cursor && cursor->narrow_count)) && f->node != ID_NONE)
        buf_printf(&text, "%.*s is %s, ", STR_ARG(show_node(ui, f->node, 28, NAME_TERSE)),
                   f->zoom == TREE_ROOT || !f->lost ? "too narrow to draw" : "not in view");
    text.len -= MIN(text.len, strlen(", "));
    return arena_take(&ui->scratch, &text);
}

struct str flame_describe(struct ui *ui)
{
    const struct flame_state *f = ui->flame;
    if (f->cursor == TREE_ROOT)
        return STR("");
    int64_t weight = tree_weights(f->graph.tree, f->graph.selection, MEASURE_WEIGHT)[f->cursor];
    const struct flame_box *box = flame_box_of(f, f->cursor);
    struct str figures =
        show_text(ui, "  %s (%s)", show_weight(ui, weight).ptr, show_percent(ui, weight).ptr);
    if (box && box->narrow_count)
        figures = show_text(ui, "%s, in %s too narrow to draw (%s)", figures.ptr,
                            show_count(ui, box->narrow_count, "frame").ptr,
                            show_weight(ui, box->size).ptr);
    return show_text(ui, "%.*s%s",
                     STR_ARG(show_node(ui, flame_node_of(f, f->cursor),
                                       ui->width - (int)figures.len, NAME_WHOLE)),
                     figures.ptr);
}
