/* The : prompt. The host parses the line; this shows or saves the result. */
#include "commands.h"
#include "page.h"
#include "state.h"

/* A report's filters were for it alone. */
static void restore_view(struct ui *ui)
{
    struct error ignored;
    (void)ui_show(ui, &ui->view, &ignored);
}

bool ui_save(struct ui *ui, struct str path, struct file_content content)
{
    const char *name = arena_str(&ui->scratch, path).ptr;
    struct error err;
    if (ui->host->file_exists(name) && !str_equal(path, buf_str(&ui->to_replace)))
        content = (struct file_content){.only_check = true};
    ui->to_replace.len = 0;
    bool ok = ui->host->write_file(ui->workspace, name, content, &err) != REPORT_ERROR;
    if (ok && content.only_check) {
        buf_add(&ui->to_replace, path);
        ui_say(ui, MESSAGE_WARNING, "%s exists; Enter again replaces it", name);
        return false;
    }
    if (content.report)
        restore_view(ui);
    if (ok)
        ui_say(ui, MESSAGE_INFO, "wrote %s", name);
    else
        ui_say_error(ui, &err);
    return ok;
}

static bool show_report(struct ui *ui, const struct settings *settings, struct str title,
                        struct buf *notes)
{
    struct buf text = {0};
    struct error err;
    bool ok = report_run(ui->workspace, settings, &text, notes, &err) != REPORT_ERROR;
    restore_view(ui);
    if (ok)
        page_show_text(ui, title, buf_str(&text));
    else
        ui_say_error(ui, &err);
    buf_release(&text);
    return ok;
}

bool ui_run_report(struct ui *ui, const struct settings *settings, struct str title)
{
    struct buf notes = {0};
    struct str output = settings->report.output;
    /* Even for a small profile, a report may wait for Graphviz or for a disk. */
    ui_announce_work(ui, WORK_WHOLE);
    bool ok = output.len && !str_is(output, "-")
                  ? ui_save(ui, output, (struct file_content){settings, .notes = &notes})
                  : show_report(ui, settings, title, &notes);
    if (ok)
        ui_notify(ui, buf_str(&notes));
    buf_release(&notes);
    return ok;
}

static void apply_settings(struct ui *ui, const struct settings *settings)
{
    bool filters_changed =
        query_changes(&ui->view.query, &settings->query) &
        (CHANGED_FRAME_FILTERS | CHANGED_LABEL_FILTERS | CHANGED_CUTS | CHANGED_LABEL_FRAMES);
    struct view view = ui->view;
    view.query = settings->query;
    if (!view.query.compare && query_is_split(&view.query))
        view.query.compare = COMPARE_SELECTIONS;
    view.shape = settings->report.shape;
    if (!ui_change(ui, &view))
        return;
    uint32_t node =
        settings->report.at.len ? engine_find_node(ui->engine, settings->report.at) : ID_NONE;
    if (node != ID_NONE)
        ui_set_current(ui, node);
    if (settings->report.sort_given)
        top_sort_by_cum(ui, settings->report.by_cum);
    if (settings->report.mean && !ui->report.mean)
        ui_say(ui, MESSAGE_WARNING, SUMS_ON_SCREEN);
    ui->report = settings->report;
    ui->overlay = PANE_TOP;
    if (filters_changed)
        ui_say_filter_notes(ui);
}

static bool changes_gc(const struct ui *ui, const struct gc_settings *gc)
{
    const struct gc_settings *now = &ui->workspace->gc.settings;
    return gc->choice.on != now->choice.on || gc->choice.basis != now->choice.basis ||
           gc->choice.move_assists != now->choice.move_assists || !str_equal(gc->heap, now->heap);
}

static bool run_command(struct ui *ui, struct str line)
{
    struct settings settings = ui_settings(ui);
    struct error err;

    line = str_trim(line);
    if (str_is(line, "q") || str_is(line, "quit") || str_is(line, "exit"))
        ui->requests.quit = true;
    else if (str_is(line, "help"))
        act_help(ui, 0);
    else if (!ui->host->parse_command(ui->workspace, line, &settings, &ui->lasting, &err))
        ui_say_error(ui, &err);
    else if (settings.report.kind != REPORT_NONE && changes_gc(ui, &settings.gc))
        ui_say(ui, MESSAGE_ERROR, "set the GC estimate first, and then ask for the report");
    else if (settings.report.kind != REPORT_NONE)
        ui_run_report(ui, &settings, line);
    else if (!changes_gc(ui, &settings.gc) ||
             ui_order(ui, &(struct ui_order){.kind = ORDER_GC, .gc = settings.gc}))
        apply_settings(ui, &settings);
    return ui->to_replace.len == 0;
}

static void complete_command(struct ui *ui, struct str text, struct arena *arena, str_vec *out)
{
    ui->host->complete(ui->workspace, text, arena, out);
}

void act_command_prompt(struct ui *ui, int argument)
{
    static const struct prompt_kind kind = {":", NULL, run_command, NULL, complete_command};
    (void)argument;
    prompt_open(ui, &kind, STR(""));
}
