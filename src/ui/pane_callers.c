/* Callers: the edges into the current function above it, and those out of it below. */
#include "proftop/engine/edges.h"

#include "state.h"
#include "table.h"

enum callers_column {
    COLUMN_WEIGHT,
    COLUMN_SHARE,
};

struct neighbour {
    uint32_t node;
    int side; /* -1 for a caller, 0 for the function itself, 1 for a callee */
    bool inlined;
    int64_t weight;
    struct str name;
};

struct callers_state {
    struct list list;
    VEC(struct neighbour) rows;
    int self; /* the row of the current function */
    uint64_t version;
    uint32_t node;
};

static void release(struct ui *ui)
{
    if (ui->callers)
        vec_release(&ui->callers->rows);
    free(ui->callers);
}

/* The heaviest are next to the function, so a short pane still shows them. */
static int outwards(const void *left, const void *right)
{
    const struct neighbour *a = left;
    const struct neighbour *b = right;
    if (a->side != b->side)
        return COMPARE(a->side, b->side);
    int order = COMPARE(magnitude(b->weight), magnitude(a->weight));
    return a->side * (order ? order : COMPARE(str_compare(a->name, b->name), 0));
}

static void sync(struct ui *ui)
{
    if (!ui->callers)
        ui->callers = mem_alloc(1, sizeof *ui->callers);
    struct callers_state *c = ui->callers;
    uint32_t node = ui_current(ui);
    if (c->version == engine_version(ui->engine) && c->node == node)
        return;
    c->version = engine_version(ui->engine);
    c->node = node;
    c->rows.len = 0;
    c->self = 0;
    struct selection *s = engine_selection(ui->engine);
    const struct node *nodes = engine_nodes(ui->engine);
    const edge_vec *edges = selection_edges(s);
    if (node != ID_NONE)
        vec_push(&c->rows,
                 (struct neighbour){node, 0, false, selection_nodes(s, MEASURE_WEIGHT)->cum[node],
                                    nodes[node].name});
    for (size_t i = 0; i < edges->len; i++) {
        const struct edge *e = &edges->at[i];
        uint32_t other = e->callee == node ? e->caller : e->callee;
        if (e->callee == node || e->caller == node)
            vec_push(&c->rows, (struct neighbour){other, e->callee == node ? -1 : 1, e->inlined,
                                                  e->weight, nodes[other].name});
        c->self += e->callee == node;
    }
    vec_sort(&c->rows, outwards);
    c->list = (struct list){.count = (int)c->rows.len, .cursor = c->self, .centre = true};
}

static struct table_cell cell(struct ui *ui, int index, int column)
{
    const struct callers_state *c = ui->callers;
    const struct neighbour *row = &c->rows.at[index];
    if (column == COLUMN_WEIGHT)
        return (struct table_cell){show_weight(ui, row->weight),
                                   row->side ? ROLE_TEXT : ROLE_STRONG};
    return (struct table_cell){show_share(ui, row->weight, c->rows.at[c->self].weight), ROLE_DIM};
}

static void draw_name(struct ui *ui, struct area a, const struct neighbour *row)
{
    int x = 0;
    if (row->side)
        x = area_puts(a, 0, 0, show_symbol(ui, row->side < 0 ? SYMBOL_CALLED : SYMBOL_CALLS),
                      ROLE_DIM) +
            1;
    enum role role = search_matches(ui, PANE_CALLERS, row->name) ? ROLE_MATCH
                     : row->side                                 ? ROLE_TEXT
                                                                 : ROLE_STRONG;
    x = area_text(a, x, 0, show_node(ui, row->node, a.rect.width - x, NAME_WHOLE), role);
    if (row->inlined && x + (int)strlen(" (inline)") <= a.rect.width)
        area_puts(a, x, 0, " (inline)", ROLE_DIM);
}

static void draw(struct ui *ui, struct area a)
{
    struct callers_state *c = ui->callers;
    int end = list_scroll(&c->list, a);
    struct table table = {.ui = ui, .cell = cell};
    table_add(&table, COLUMN_WEIGHT, STR(""), 6, 0);
    table_add(&table, COLUMN_SHARE, STR(""), 5, 1);
    int x = 2 + table_fit(&table, c->list.top, end, a.rect.width - 24);
    for (int i = c->list.top; i < end; i++) {
        table_draw_row(&table, a, 1, list_y(&c->list, i), i);
        draw_name(ui, area_row(a, x, list_y(&c->list, i), a.rect.width), &c->rows.at[i]);
    }
    list_draw_cursor(ui, PANE_CALLERS, &c->list, a);
}

static struct str title(struct ui *ui, int width)
{
    const struct callers_state *c = ui->callers;
    if (c->rows.len == 0)
        return STR("");
    struct str counts = show_text(ui, "%s, %s", show_count(ui, c->self, "caller").ptr,
                                  show_count(ui, c->list.count - c->self - 1, "callee").ptr);
    struct str whole = show_text(ui, "%s, in %% of its cum", counts.ptr);
    return (int)whole.len <= width ? whole : (int)counts.len <= width ? counts : STR("");
}

static struct str describe(struct ui *ui)
{
    const struct callers_state *c = ui->callers;
    return c->rows.len ? c->rows.at[c->list.cursor].name : STR("");
}

static void keep(struct ui *ui)
{
    const struct callers_state *c = ui->callers;
    if (c->rows.len == 0)
        return;
    ui_set_current(ui, c->node);
    if (c->list.cursor == c->self) {
        ui_filter_node(ui, c->node, false);
        return;
    }
    struct view before = ui_snapshot(ui);
    ui_remember(ui, &before);
    ui_set_current(ui, c->rows.at[c->list.cursor].node);
}

static void drop(struct ui *ui)
{
    const struct callers_state *c = ui->callers;
    if (c->rows.len == 0)
        return;
    ui_set_current(ui, c->node);
    ui_filter_node(ui, c->rows.at[c->list.cursor].node, true);
}

static struct list *list(struct ui *ui)
{
    return &ui->callers->list;
}

static struct str row_text(struct ui *ui, int row)
{
    return ui->callers->rows.at[row].name;
}

const struct pane callers_pane = {
    .name = "Callers",
    .keep_hint = "go there",
    .drop_hint = "ignore",
    .sync = sync,
    .release = release,
    .title = title,
    .draw = draw,
    .describe = describe,
    .keep = keep,
    .drop = drop,
    .move = list_move,
    .click = list_click,
    .find = list_find,
    .list = list,
    .row_text = row_text,
};
