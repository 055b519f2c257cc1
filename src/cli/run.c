#include "run.h"

#include <unistd.h>

#include "proftop/io/file.h"
#include "proftop/term/term.h"
#include "proftop/ui/keys.h"
#include "proftop/ui/ui.h"

#include "command.h"
#include "complete.h"

bool write_standard_output(struct str bytes, struct error *err)
{
    return file_write_fd(STDOUT_FILENO, bytes, err) ||
           error_what(err, "cannot write to standard output");
}

static bool write_output_file(const struct workspace *w, const char *path, struct str bytes,
                              struct error *err)
{
    bool ok = !w->base_source || !file_same(path, w->base_source) ||
              error_set(err, "it is the base profile");
    for (size_t i = 0; ok && i < w->other_inputs.len; i++)
        if (file_same(path, w->other_inputs.at[i].path.ptr))
            ok = error_set(err, "it is the file of -%s", w->other_inputs.at[i].flag);
    for (size_t i = 0; ok && i < w->source_count; i++)
        if (file_same(path, strcmp(w->sources[i], "-") == 0 ? "/dev/stdin" : w->sources[i]))
            ok = error_set(err, "it is one of the profiles being read");
    if (ok && file_write(path, bytes, err))
        return true;
    error_hint(err, "choose another file");
    return error_what(err, "cannot write %s", path);
}

bool run_report(struct run *r, struct error *err)
{
    struct settings settings = r->options->settings;
    struct report_options *report = &settings.report;
    bool to_file = report->output.len && !str_is(report->output, "-");
    if (report->kind == REPORT_NONE)
        report->kind = REPORT_TOP;
    report->keep_tabs = to_file || !isatty(STDOUT_FILENO);
    struct buf out = {0};
    enum report_outcome outcome = report_run(&r->inputs.workspace, &settings, &out, &r->notes, err);
    bool ok = outcome != REPORT_ERROR;
    r->gate_failed = outcome == REPORT_GATE_FAILED;
    progress_end(&r->progress);
    console_notes(&r->notes);

    if (ok)
        ok = to_file
                 ? write_output_file(&r->inputs.workspace, report->output.ptr, buf_str(&out), err)
                 : write_standard_output(buf_str(&out), err);
    buf_release(&out);
    return ok;
}

/* Draws after each key, as a terminal would for someone who types: scrolling depends on it. */
static void play_keys(struct ui *ui, const id_vec *keys, struct canvas *canvas)
{
    ui_draw(ui, canvas);
    for (size_t i = 0; i < keys->len && !ui_requests(ui)->quit; i++) {
        ui_key(ui, keys->at[i]);
        ui_draw(ui, canvas);
    }
}

static bool explore(struct run *r, struct ui *ui, const id_vec *keys, struct error *err)
{
    const struct options *o = r->options;
    int width = o->screen_width;
    int height = o->screen_height;
    enum charset charset = o->ascii ? CHARSET_ASCII : CHARSET_UTF8;
    if (!o->screen_width) {
        term_expected_size(&width, &height);
        charset = term_choose_charset(o->ascii);
    }
    struct canvas canvas = {0};
    struct buf text = {0};
    ui_resize(ui, width, height, charset);
    ui_notify(ui, buf_str(&r->notes));
    play_keys(ui, keys, &canvas);
    progress_end(&r->progress);
    console_notes(&r->notes);
    if (o->screen_width)
        canvas_dump(&canvas, o->screen_roles, &text);
    canvas_release(&canvas);
    bool ok =
        o->screen_width ? write_standard_output(buf_str(&text), err) : term_run(ui, charset, err);
    buf_release(&text);
    return ok;
}

bool run_explorer(struct run *r, struct error *err)
{
    const struct ui_host host = {command_parse,     command_complete, file_exists,
                                 write_output_file, inputs_open_base, &r->inputs};
    id_vec keys = {0};
    struct ui *ui = NULL;
    bool ok = (keys_parse(r->options->keys, &keys, err) || error_what(err, "bad -keys")) &&
              (ui = ui_new(&r->inputs.workspace, &host, &r->options->settings, err)) != NULL &&
              explore(r, ui, &keys, err);
    ui_free(ui);
    vec_release(&keys);
    return ok;
}
