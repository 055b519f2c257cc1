#include <unistd.h>

#include "complete.h"
#include "config.h"
#include "help.h"
#include "run.h"

enum exit_status {
    EXIT_DONE = 0,
    EXIT_GATE_FAILED = 1,
    EXIT_TROUBLE = 2, /* wrong usage or bad input */
};

static bool parse_arguments(int argc, char **argv, struct options *options, struct arena *arena,
                            struct error *err)
{
    str_vec words = {0};
    for (int i = 1; i < argc; i++)
        vec_push(&words, str_of(argv[i]));
    bool ok = true;
    bool flags_ended = false;
    for (size_t at = 0; ok && at < words.len;) {
        struct str word = words.at[at];
        if (flags_ended || word.len < 2 || word.ptr[0] != '-') {
            vec_push(&options->sources, words.at[at++].ptr);
        } else if (str_is(word, "--")) {
            flags_ended = true;
            at++;
        } else {
            ok = flag_apply_words(&words, &at, options, arena, err) != NULL;
        }
    }
    vec_release(&words);
    return ok;
}

static bool wants_explorer(const struct options *o)
{
    const struct report_options *report = &o->settings.report;
    bool asks_for_report = report->kind != REPORT_NONE || report->has_gate || report->output.len ||
                           report->format != FORMAT_TEXT;
    return o->screen_width || (!asks_for_report && isatty(STDOUT_FILENO));
}

/* Turns "diff BASE NEW" into a source and a base, and checks the flags that compare. */
static bool plan_comparison(struct options *o, struct error *err)
{
    const struct report_options *report = &o->settings.report;
    bool diff = o->sources.len && strcmp(o->sources.at[0], "diff") == 0;
    if (diff + (o->base.len > 0) + (o->diff_base.len > 0) > 1)
        return error_set(err, "diff, -base and -diff_base cannot be combined") ||
               error_hint(err, "name one base");
    if (diff && o->sources.len != 3)
        return error_set(err, "diff takes two profiles") ||
               error_hint(err, "usage: proftop diff [flags] BASE NEW");
    if (diff && !o->sources.at[1][0])
        return error_set(err, "the name of the base is empty") ||
               error_hint(err, "usage: proftop diff [flags] BASE NEW");
    if (diff) {
        o->base = str_of(o->sources.at[1]);
        o->sources.at[0] = o->sources.at[2];
        o->sources.len = 1;
    }
    bool based = o->base.len || o->diff_base.len;
    bool ours = report->has_gate || o->settings.query.scale != SCALE_DEFAULT ||
                query_is_split(&o->settings.query) || o->base_work.len;
    o->subtract = based && !diff && !ours && !wants_explorer(o);
    if (!based &&
        (o->normalize || o->base_work.len || (ours && !query_is_split(&o->settings.query))))
        return error_set(err, "there is no base to compare with") ||
               error_hint(err, "usage: proftop diff [flags] BASE NEW");
    if (report->has_gate && (report->kind > REPORT_TOP || o->screen_width))
        return error_set(err, "-fail_above prints the rows that fail, and nothing else") ||
               error_hint(err, "leave out the other report");
    return true;
}

static bool check_usage(const struct options *o, struct error *err)
{
    if (o->sources.len == 0) {
        error_set(err, "no profile was named");
        return error_hint(
            err,
            "usage: proftop [flags] SOURCE...; - is standard input, and -help lists the flags");
    }
    if (o->screen_width && o->settings.report.kind != REPORT_NONE) {
        error_set(err, "-screen and a report cannot both be printed");
        return error_hint(err, "leave one of them out");
    }
    if (o->keys.len && !wants_explorer(o)) {
        error_set(err, "-keys needs a screen to play on");
        return error_hint(err, "add -screen=80x24, or run it on a terminal without a report flag");
    }
    return true;
}

static enum exit_status open_and_run(struct options *options, struct error *err)
{
    struct run r = {.options = options};
    progress_start(&r.progress);
    bool ok = inputs_open(&r.inputs, options, &r.progress, &r.notes, err) &&
              (wants_explorer(options) ? run_explorer(&r, err) : run_report(&r, err));
    progress_end(&r.progress);
    inputs_release(&r.inputs);
    buf_release(&r.notes);
    return !ok ? EXIT_TROUBLE : r.gate_failed ? EXIT_GATE_FAILED : EXIT_DONE;
}

static bool describe_self(const struct options *options, struct error *err)
{
    struct buf text = {0};
    bool topic_is_first = options->help_topic.len == 0 && options->sources.len;
    if (options->help)
        help_add(&text, topic_is_first ? str_of(options->sources.at[0]) : options->help_topic);
    else if (options->complete.len)
        complete_for_shell(options->complete, options->sources.at, options->sources.len, &text);
    else
        buf_puts(&text, "proftop " PROFTOP_VERSION "\n");
    bool ok = write_standard_output(buf_str(&text), err);
    buf_release(&text);
    return ok;
}

int main(int argc, char **argv)
{
    mem_tune();
    struct options options = {
        .settings = settings_default(), .fetch.cancel_fd = -1, .watch = WATCH_DEFAULTS};
    struct arena arena = {0};
    struct error err;
    bool ok = parse_arguments(argc, argv, &options, &arena, &err);
    enum exit_status status = EXIT_TROUBLE;
    if (ok && (options.help || options.version || options.complete.len))
        status = describe_self(&options, &err) ? EXIT_DONE : EXIT_TROUBLE;
    else if (ok && config_apply(&options, &arena, &err) && plan_comparison(&options, &err) &&
             check_usage(&options, &err))
        status = open_and_run(&options, &err);
    if (status == EXIT_TROUBLE)
        console_error(&err);
    vec_release(&options.sources);
    vec_release(&options.fetch.http.headers);
    arena_release(&arena);
    return (int)status;
}
