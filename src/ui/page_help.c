/* The ? page. */
#include "commands.h"
#include "page.h"

static void add_symbol(struct ui *ui, const char *symbol, const char *meaning)
{
    page_entry(ui, str_of(symbol), str_of(meaning));
}

void act_help(struct ui *ui, int argument)
{
    (void)argument;
    if (!page_toggle(ui, STR("Help")))
        return;
    for (const struct action *a = actions; a < actions + action_count; a++) {
        struct buf keys = {0};
        action_describe_keys(a, SIZE_MAX, &keys);
        if (a->group)
            page_heading(ui, a->group);
        page_entry(ui, arena_take(&ui->scratch, &keys), str_of(a->help));
    }
    page_heading(ui, "Mouse");
    add_symbol(ui, "click",
               "Go to a pane, a row or a frame. On a column's title in Top, sort by it.");
    add_symbol(ui, "wheel", "Move in the pane under the pointer.");
    page_heading(ui, "At the : prompt");
    add_symbol(ui, "tagfocus=acme", "Any flag, by its name. An empty value clears it.");
    add_symbol(ui, "top10 -cum", "A report of the present selection; so are tags and list decode.");
    add_symbol(ui, "top > FILE", "The same, into a file.");
    page_heading(ui, "Symbols");
    add_symbol(ui, "~",
               "A figure that rests on too few samples to trust, or a change within noise.");
    add_symbol(
        ui,
        show_text(ui, "%s %s", show_symbol(ui, SYMBOL_KEPT), show_symbol(ui, SYMBOL_SKIPPED)).ptr,
        "A tag value that is kept, or dropped.");
    add_symbol(ui, show_symbol(ui, SYMBOL_ASCENDING),
               "A cost per unit of work that is surely twice the median of the others. Before a "
               "key in Tags, that there are rows above.");
    add_symbol(ui, "* +",
               "In Source, a line with over half, or over an eighth, of the hottest line's cum.");
    add_symbol(ui, "[name]", "In Flame, each frame of the current function. A * marks a match.");
    add_symbol(ui, show_symbol(ui, SYMBOL_REMAINDER),
               "Frames too narrow to draw. The cursor goes through them, and Enter zooms.");
    add_symbol(ui, "(i) (pi)", "Short for (inline) and (partial-inline).");
}
