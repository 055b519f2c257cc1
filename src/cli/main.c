#include <unistd.h>

#include "proftop/formats/load.h"
#include "proftop/io/file.h"

#include "help.h"
#include "run.h"
#include "work_files.h"

enum exit_status {
    EXIT_DONE = 0,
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
    bool asks_for_report =
        report->kind != REPORT_NONE || report->output.len || report->format != FORMAT_TEXT;
    return o->screen_width || (!asks_for_report && isatty(STDOUT_FILENO));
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

static bool open_and_run(const struct options *options, struct error *err)
{
    struct run r = {.options = options};
    progress_start(&r.progress);
    struct load_options load = {&r.notes, progress_reading, &r.progress};
    struct profile *profile = load_files(options->sources.at, options->sources.len, &load, err);
    struct work work = {0};
    bool ok = profile && work_files_load(options, profile, &work, &r.notes, err);
    if (ok) {
        r.workspace = (struct workspace){engine_new(profile), source_files_new(file_read),
                                         options->sources.at, options->sources.len,
                                         .work = work.counts.len ? &work : NULL};
        const struct other_input others[] = {{"work", options->work},
                                             {"work_before", options->work_before},
                                             {"work_metric", options->work_metric}};
        for (size_t i = 0; i < COUNT_OF(others); i++)
            if (others[i].path.len)
                vec_push(&r.workspace.other_inputs, others[i]);
        engine_on_long_work(r.workspace.engine, progress_working, &r.progress);
        ok = wants_explorer(options) ? run_explorer(&r, err) : run_report(&r, err);
    }
    progress_end(&r.progress);
    source_files_free(r.workspace.source_files);
    engine_free(r.workspace.engine);
    vec_release(&r.workspace.other_inputs);
    work_release(&work);
    profile_free(profile);
    buf_release(&r.notes);
    return ok;
}

static bool describe_self(const struct options *options, struct error *err)
{
    struct buf text = {0};
    if (options->help)
        help_add(&text);
    else
        buf_puts(&text, "proftop " PROFTOP_VERSION "\n");
    bool ok = write_standard_output(buf_str(&text), err);
    buf_release(&text);
    return ok;
}

int main(int argc, char **argv)
{
    mem_tune();
    struct options options = {.settings = settings_default()};
    struct arena arena = {0};
    struct error err;
    bool ok = parse_arguments(argc, argv, &options, &arena, &err);
    if (ok && (options.help || options.version))
        ok = describe_self(&options, &err);
    else if (ok)
        ok = check_usage(&options, &err) && open_and_run(&options, &err);
    if (!ok)
        console_error(&err);
    vec_release(&options.sources);
    arena_release(&arena);
    return ok ? EXIT_DONE : EXIT_TROUBLE;
}
