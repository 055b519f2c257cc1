/* The current function, which all panes share. */
#include "state.h"

/* The node of the chosen name; or, after a change of granularity, the heaviest of its function. */
static uint32_t find_chosen(struct ui *ui)
{
    const struct node *nodes = engine_nodes(ui->engine);
    const struct node_sums *sums = selection_nodes(engine_selection(ui->engine), MEASURE_SIZE);
    struct str function = buf_str(&ui->current.function);
    uint32_t best = ID_NONE;
    bool name_exists = false;
    for (uint32_t i = 0, count = engine_node_count(ui->engine); i < count; i++) {
        bool named = str_equal(nodes[i].name, buf_str(&ui->current.name));
        name_exists = name_exists || named;
        if (named && sums->cum[i])
            return i;
        if (sums->cum[i] && function.len && str_equal(nodes[i].function, function) &&
            (best == ID_NONE || sums->cum[i] > sums->cum[best]))
            best = i;
    }
    return name_exists ? ID_NONE : best;
}

uint32_t ui_current(struct ui *ui)
{
    struct current *c = &ui->current;
    if (c->version != engine_version(ui->engine)) {
        c->version = engine_version(ui->engine);
        c->node = c->name.len ? find_chosen(ui) : ID_NONE;
        if (c->node == ID_NONE)
            c->node = top_first_node(ui);
    }
    return c->node;
}

void ui_set_current(struct ui *ui, uint32_t node)
{
    struct current *c = &ui->current;
    const struct node *chosen = &engine_nodes(ui->engine)[node];
    c->name.len = c->function.len = 0;
    buf_add(&c->name, chosen->name);
    buf_add(&c->function, chosen->function);
    c->node = node;
    c->version = engine_version(ui->engine);
}

void ui_filter_node(struct ui *ui, uint32_t node, bool skip)
{
    if (node != ID_NONE)
        ui_add_filter(ui, (struct filter){.kind = FILTER_FUNCTION,
                                          .skip = skip,
                                          .value = engine_nodes(ui->engine)[node].name});
}
