/* Keys that change what is in view, but no numbers. */
#include "proftop/profile/labels.h"

#include "commands.h"
#include "state.h"

void act_move(struct ui *ui, int argument)
{
    ui_pane(ui)->sync(ui);
    ui_pane(ui)->move(ui, (enum motion)argument);
    ui->describing = true;
}

void act_pane(struct ui *ui, int argument)
{
    ui_activate(ui, (enum pane_id)argument);
}

void act_next_pane(struct ui *ui, int argument)
{
    /* Without labels, Callers has the place of Tags. */
    static const enum pane_id labelled[] = {PANE_TOP, PANE_TAGS, PANE_SOURCE, PANE_FLAME,
                                            PANE_CALLERS};
    static const enum pane_id unlabelled[] = {PANE_TOP, PANE_CALLERS, PANE_SOURCE, PANE_FLAME};
    const enum pane_id *order = ui_has_labels(ui) ? labelled : unlabelled;
    int count = (int)(ui_has_labels(ui) ? COUNT_OF(labelled) : COUNT_OF(unlabelled));
    int at = 0;
    for (int i = 0; i < count; i++)
        at = order[i] == ui->active ? i : at;
    if (ui->active == PANE_CALLERS && profile_has_identity_labels(engine_profile(ui->engine)))
        ui->side_pane = PANE_TAGS;
    ui_activate(ui, order[(at + argument + count) % count]);
}

void act_maximise(struct ui *ui, int argument)
{
    (void)argument;
    ui->maximised = !ui->maximised;
}

void act_cancel(struct ui *ui, int argument)
{
    (void)argument;
    if (search_is_in(ui, ui_active(ui)))
        search_clear(ui);
    else if (ui->overlay && !(ui->overlay == PANE_PICKER && ui->activity.len))
        ui->overlay = PANE_TOP;
    else if (ui->maximised)
        ui->maximised = false;
    else if (ui->activity.len)
        ui_order(ui, &(struct ui_order){.kind = ORDER_STOP});
}

void act_quit(struct ui *ui, int argument)
{
    (void)argument;
    ui->requests.quit = !ui->overlay || ui->overlay == PANE_PICKER;
    ui->overlay = PANE_TOP;
}

void act_mouse(struct ui *ui, int argument)
{
    (void)argument;
    ui->requests.mouse = !ui->requests.mouse;
    ui_say(ui, MESSAGE_INFO,
           ui->requests.mouse ? "mouse on" : "mouse off: the terminal selects text again");
}

void act_repaint(struct ui *ui, int argument)
{
    (void)argument;
    ui->requests.repaint = true;
}

void act_percent_base(struct ui *ui, int argument)
{
    (void)argument;
    ui->percent_of_total = !ui->percent_of_total;
    ui_say(ui, MESSAGE_INFO, "percentages are of the %s",
           ui->percent_of_total ? "total" : "selection");
}

void act_short_names(struct ui *ui, int argument)
{
    (void)argument;
    ui->short_names = !ui->short_names;
    ui_say(ui, MESSAGE_INFO,
           ui->short_names ? "names without their package path" : "whole names where they fit");
}
