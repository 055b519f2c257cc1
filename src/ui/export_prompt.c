/* The e prompt: the active pane as its report, in the form that the file's name asks for. */
#include "proftop/base/path.h"
#include "proftop/engine/regex.h"

#include "commands.h"
#include "page.h"

static struct str pattern_for(struct ui *ui, struct str name)
{
    struct buf pattern = {0};
    buf_putc(&pattern, '^');
    regex_quote(&pattern, name);
    buf_putc(&pattern, '$');
    return arena_take(&ui->scratch, &pattern);
}

/* REPORT_NONE for a page that is only text. */
static struct report_options report_of_pane(struct ui *ui)
{
    static const enum report_kind kinds[PANE_COUNT] = {
        [PANE_TOP] = REPORT_TOP,      [PANE_TAGS] = REPORT_TAGS,    [PANE_SOURCE] = REPORT_LIST,
        [PANE_FLAME] = REPORT_FOLDED, [PANE_CALLERS] = REPORT_PEEK, [PANE_GRID] = REPORT_CROSSTAB,
        [PANE_CHECKS] = REPORT_CHECK,
    };
    struct report_options report = ui_settings(ui).report;
    uint32_t current = ui_current(ui);
    struct node node = current == ID_NONE ? (struct node){0} : engine_nodes(ui->engine)[current];
    report.kind = kinds[ui_active(ui)];
    report.trim = false;
    report.relative_percentages = !ui->percent_of_total;
    report.argument = pattern_for(ui, report.kind == REPORT_LIST ? node.function : node.name);
    ui_pane(ui)->sync(ui);
    if (ui_pane(ui)->describe_report)
        ui_pane(ui)->describe_report(ui, &report);
    return report;
}

static bool export_to(struct ui *ui, struct str text)
{
    struct settings settings = {.query = ui->view.query, .report = report_of_pane(ui)};
    struct buf path = {0};
    path_expand_home(&path, str_trim(text));
    struct str name = settings.report.output = arena_take(&ui->scratch, &path);
    struct str extension = str_tail(name, str_find_last(name, '.'));
    settings.report.format = str_equal_fold(extension, STR(".json"))  ? FORMAT_JSON
                             : str_equal_fold(extension, STR(".csv")) ? FORMAT_CSV
                                                                      : FORMAT_TEXT;
    if (name.len == 0)
        return true;
    if (settings.report.kind == REPORT_NONE)
        return ui_save(ui, name, page_text(ui));
    return ui_run_report(ui, &settings, name);
}

void act_export(struct ui *ui, int argument)
{
    static const struct prompt_kind kind = {"export to (.txt, .json or .csv): ", NULL, export_to,
                                            NULL, NULL};
    (void)argument;
    prompt_open(ui, &kind, STR(""));
}
