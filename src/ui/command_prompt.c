/* The : prompt. The host parses the line; this shows or saves the result. */
#include "commands.h"
#include "page.h"
#include "state.h"

static bool deliver(struct ui *ui, const struct report_options *options, struct str title,
                    struct str text, struct error *err)
{
    if (options->output.len == 0 || str_is(options->output, "-")) {
        page_show_text(ui, title, text);
        return true;
    }
    const char *path = arena_str(&ui->scratch, options->output).ptr;
    if (!ui->host->write_file(ui->workspace, path, text, err))
        return false;
    ui_say(ui, MESSAGE_INFO, "wrote %s", path);
    return true;
}

bool ui_run_report(struct ui *ui, const struct settings *settings, struct str title)
{
    struct buf text = {0};
    struct buf notes = {0};
    struct error err;
    struct error ignored;
    bool ok = report_run(ui->workspace, settings, &text, &notes, &err);
    /* The report's filters were for it alone. */
    (void)ui_show(ui, &ui->view, &ignored);
    ok = ok && deliver(ui, &settings->report, title, buf_str(&text), &err);
    if (ok)
        ui_notify(ui, buf_str(&notes));
    else
        ui_say_error(ui, &err);
    buf_release(&text);
    buf_release(&notes);
    return ok;
}

static void apply_settings(struct ui *ui, const struct settings *settings)
{
    bool filters_changed =
        query_changes(&ui->view.query, &settings->query) &
        (CHANGED_FRAME_FILTERS | CHANGED_LABEL_FILTERS | CHANGED_CUTS | CHANGED_LABEL_FRAMES);
    if (!ui_change_query(ui, &settings->query))
        return;
    if (settings->report.sort_given)
        top_sort_by_cum(ui, settings->report.by_cum);
    ui->report = settings->report;
    ui->page_open = false;
    if (filters_changed)
        ui_say_filter_notes(ui);
}

static bool run_command(struct ui *ui, struct str line)
{
    struct settings settings = {ui->view.query, ui->report};
    struct error err;
    settings.report.sort_given = false;
    line = str_trim(line);
    if (str_is(line, "q") || str_is(line, "quit") || str_is(line, "exit"))
        ui->requests.quit = true;
    else if (str_is(line, "help"))
        act_help(ui, 0);
    else if (!ui->host->parse_command(ui->workspace, line, &settings, &ui->lasting, &err))
        ui_say_error(ui, &err);
    else if (settings.report.kind != REPORT_NONE)
        ui_run_report(ui, &settings, line);
    else
        apply_settings(ui, &settings);
    return true;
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
