#include "config.h"

#include <unistd.h>

#include "proftop/base/path.h"
#include "proftop/collect/fetch.h"
#include "proftop/io/file.h"
#include "proftop/profile/builder.h"
#include "proftop/profile/columns.h"
#include "proftop/ui/keys.h"

#include "setters.h"

enum {
    LARGEST_FILE = 1 << 20
};

static bool is_among(const struct flag *flag, const char *names)
{
    struct str rest = str_of(names);
    for (struct str name; str_next(&rest, ' ', &name);)
        if (str_is(name, flag->name))
            return true;
    return false;
}

/* As defaults, these would overwrite a file, signal a process or mix in another run's data. */
static bool is_for_one_run(const struct flag *flag)
{
    return is_among(flag, "output at work work_before base_work base diff_base base_tag base_only "
                          "new_only fail_above gc pid process signal screen config complete help "
                          "version");
}

/* One name for all the flags that set the same thing. */
static const char *setting_of(const struct flag *flag)
{
    if (flag_is_report(flag))
        return "top";
    if (flag->set == set_sort)
        return "sort";
    if (flag->set == set_granularity)
        return "granularity";
    if (flag->set == set_sample_type_by_name || flag->set == set_mean_delay)
        return "sample_index";
    if (is_among(flag, "tag_range untagged"))
        return "tag";
    return is_among(flag, "normalize") ? "scale" : flag->name;
}

static bool is_given(const struct options *o, const char *setting)
{
    for (size_t i = 0; i < flag_count; i++)
        if (o->given[i] && strcmp(setting_of(&flags[i]), setting) == 0)
            return true;
    return false;
}

/* Patterns are compiled only for a profile, by which time their line is forgotten. */
static bool check_patterns(const struct query *query, struct error *err)
{
    struct query patterns = {0};
    memcpy(patterns.patterns, query->patterns, sizeof patterns.patterns);
    struct builder *b = builder_new();
    builder_name_column(b, 0, (struct value_type){0});
    struct profile *empty = builder_finish(b, err);
    struct engine *e = engine_new(empty);
    bool ok = engine_set_query(e, &patterns, err);
    engine_free(e);
    profile_free(empty);
    return ok;
}

static bool check_value(const struct flag *flag, const struct str *value, struct arena *arena,
                        struct error *err)
{
    struct options trial = {.settings = settings_default()};
    id_vec keys = {0};
    bool ok = flag_apply(flag, value, &trial, arena, err) && keys_parse(trial.keys, &keys, err) &&
              check_patterns(&trial.settings.query, err);
    vec_release(&keys);
    vec_release(&trial.fetch.http.headers);
    return ok;
}

static bool apply_line(struct options *o, struct str line, struct arena *arena, struct error *err)
{
    if (memchr(line.ptr, 0, line.len))
        return error_set(err, "it holds a NUL byte") || error_hint(err, "save the file as UTF-8");
    line = arena_str(arena, line);
    line = str_tail(line, strspn(line.ptr, "-"));
    struct str name = str_head(line, strcspn(line.ptr, "= \t"));
    const struct flag *flag = flag_find(name);
    if (!flag)
        return flag_fail_unknown(name, "proftop -help all lists the flags", err);
    if (is_for_one_run(flag))
        return error_set(err, "-%s cannot have a default", flag->name) ||
               error_hint(err, "give it on the command line");
    struct str text;
    bool has_value = flag_value_from_line(str_tail(line, name.len), &text);
    text = arena_str(arena, text);
    const struct str *value = has_value ? &text : NULL;
    bool overridden =
        is_given(o, setting_of(flag)) || (flag->set == set_mean_delay && is_given(o, "mean"));
    return check_value(flag, value, arena, err) &&
           (overridden || flag_apply(flag, value, o, arena, err));
}

static bool apply_text(struct options *o, const char *path, struct str text, struct arena *arena,
                       struct error *err)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (str_starts(text, byte_order_mark))
        text = str_tail(text, strlen(byte_order_mark));
    size_t number = 1;
    for (struct str line; str_next(&text, '\n', &line); number++) {
        line = str_trim(line);
        if (line.len && line.ptr[0] != '#' && !apply_line(o, line, arena, err))
            return error_what(err, "%s, line %zu", path, number);
    }
    return true;
}

static bool report_takes_format(enum report_kind kind, enum report_format format)
{
    if (format == FORMAT_SVG)
        return kind == REPORT_FLAME;
    return kind <= REPORT_TREE || kind == REPORT_CROSSTAB || kind == REPORT_CHECK;
}

/* The form of a report never turns the explorer into a report, nor the reverse. */
static void fit_to_output(struct options *o)
{
    struct report_options *report = &o->settings.report;
    bool asks_for_screen = o->screen_width || is_given(o, "keys") || is_given(o, "live");
    if (!is_given(o, "top") && (asks_for_screen || report->has_gate))
        report->kind = REPORT_NONE;
    bool asks_for_report = report->kind != REPORT_NONE || report->has_gate || report->output.len ||
                           (is_given(o, "format") && report->format != FORMAT_TEXT);
    bool explores = o->screen_width || (!asks_for_report && isatty(STDOUT_FILENO));
    if (!is_given(o, "format") && (explores || !report_takes_format(report->kind, report->format)))
        report->format = FORMAT_TEXT;
    if (!is_given(o, "keys") && !explores)
        o->keys = STR("");
    if (!is_given(o, "live") && (!explores || o->screen_width))
        o->live = false;
}

static bool has_command(const struct options *o, const char *name)
{
    return o->sources.len && strcmp(o->sources.at[0], name) == 0;
}

static void fit_to_sources(struct options *o)
{
    struct query *query = &o->settings.query;
    bool diff = has_command(o, "diff");
    bool compares = diff || query_is_split(query);
    if (!is_given(o, "scale") && (!compares || (query->scale == SCALE_WORK && !o->work.len)))
        query->scale = SCALE_DEFAULT;
    if (!is_given(o, "scale") && !diff && !o->base.len && !o->diff_base.len)
        o->normalize = false;
    if (!is_given(o, "work_metric") && !o->work_before.len &&
        str_find(o->work, STR("://")) == STR_NOT_FOUND)
        o->work_metric = STR("");
}

/* With a server, every source would be taken for a query. */
static bool asks_pyroscope(const struct options *o)
{
    if (is_given(o, "pyroscope") || is_given(o, "query") || is_given(o, "from") ||
        is_given(o, "until") || is_given(o, "group_by"))
        return true;
    if (o->sources.len == 0)
        return o->fetch.pyroscope.query.len > 0;
    const char *last = vec_last(&o->sources);
    bool is_range = strstr(last, "..") && !strchr(last, '/');
    return (is_range || strchr(last, '{')) && !file_exists(last);
}

static void fit_to_servers(struct options *o)
{
    if (!asks_pyroscope(o))
        o->fetch.pyroscope = (struct pyroscope_query){0};
    if (is_given(o, "seconds") || has_command(o, "capture") || has_command(o, "watch"))
        return;
    /* A time would turn a snapshot, such as the heap's, into its change over that time. */
    for (size_t i = 0; i < o->sources.len; i++) {
        const char *name = o->sources.at[i];
        if (fetch_is_url(name) && !str_starts(fetch_kind(name), "profile"))
            o->fetch.duration_ms = 0;
    }
}

/* Empty if there is no file to read. */
static struct str find_file(const struct options *o, struct arena *arena)
{
    if (is_given(o, "config"))
        return o->config;
    /* The XDG specification says to ignore a relative path. */
    struct str folder = str_of(getenv("XDG_CONFIG_HOME"));
    struct buf path = {0};
    path_expand_home(&path, str_starts(folder, "/") ? folder : STR("~/.config"));
    buf_puts(&path, "/proftop/config");
    struct str found = arena_take(arena, &path);
    return found.ptr[0] == '/' && file_exists(found.ptr) ? found : STR("");
}

bool config_apply(struct options *o, struct arena *arena, struct error *err)
{
    struct str path = find_file(o, arena);
    if (path.len == 0 || file_same(path.ptr, "/dev/null"))
        return true;
    struct buf text = {0};
    bool ok = file_read(path.ptr, LARGEST_FILE, &text, err) ||
              error_what(err, "cannot read the settings in %s", path.ptr) ||
              error_hint(err, "-config= runs without a settings file");
    ok = ok && apply_text(o, path.ptr, buf_str(&text), arena, err);
    buf_release(&text);
    fit_to_output(o);
    fit_to_sources(o);
    fit_to_servers(o);
    return ok;
}

void config_fit(struct options *o, const struct profile *p, struct arena *arena)
{
    struct query *query = &o->settings.query;
    uint32_t column;
    struct error ignored;
    if (!is_given(o, "sample_index") && !column_resolve(p, query->sample_type, &column, &ignored)) {
        query->sample_type = STR("");
        o->settings.report.mean = o->settings.report.mean && is_given(o, "mean");
    }
    struct str key;
    struct str value;
    bool keyed = str_cut(query->patterns[PATTERN_TAGFOCUS], '=', &key, &value);
    if (keyed && !is_given(o, "tagfocus") && !is_given(o, "new_only") &&
        profile_find_key(p, key) == ID_NONE)
        query->patterns[PATTERN_TAGFOCUS] = STR("");
    const struct query before = *query;
    for (size_t i = 0; i < before.filter_count && !is_given(o, "tag"); i++) {
        const struct filter *f = &before.filters[i];
        if (f->side == FOR_BOTH && !f->skip && filter_is_on_labels(f) &&
            profile_find_key(p, f->key) == ID_NONE)
            query_remove_filter(query, arena, f);
    }
}
