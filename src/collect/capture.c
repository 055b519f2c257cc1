#include <sys/ioctl.h>

#include "proftop/base/path.h"
#include "proftop/collect/fetch.h"
#include "proftop/formats/load.h"
#include "proftop/formats/work_counts.h"

#include "capture_ways.h"
#include "set_names.h"

int stop_requests(int stop_fd)
{
    int count = 0;
    return ioctl(stop_fd, FIONREAD, &count) == 0 ? count : 0;
}

void captured_warn(struct captured *c, const struct error *err)
{
    struct buf summary = {0};
    error_summary(err, &summary);
    note_add(&c->notes, "%s%s%s", buf_cstr(&summary), err->hint[0] ? "; " : "", err->hint);
    buf_release(&summary);
}

void captured_release(struct captured *c)
{
    vec_release(&c->paths);
    buf_release(&c->notes);
    arena_release(&c->arena);
}

static bool scrape(struct set_writer *w, struct buf *out)
{
    struct error err;
    if (fetch_metrics(w->plan->work_url, w->plan->http, w->plan->stop_fd, out, &err))
        return true;
    error_what(&err, "no work counts");
    captured_warn(w->out, &err);
    return false;
}

void work_scrape_before(struct work_scrapes *s, struct set_writer *w)
{
    if (w->plan->work_url && !scrape(w, &s->before))
        s->before.len = 0;
}

void work_scrape_after(struct work_scrapes *s, struct set_writer *w)
{
    s->whole = s->before.len && scrape(w, &s->after);
}

/* A scrape can be megabytes, so keep only the metric's lines, if it has any. */
static bool put_scrape(struct set_writer *w, const char *end, struct str text, struct error *err)
{
    struct buf kept = {0};
    struct str rest = text;
    for (struct str line; str_next(&rest, '\n', &line);)
        if (!str_starts(line, "#") && str_find(line, w->plan->work_metric) != STR_NOT_FOUND)
            buf_printf(&kept, "%.*s\n", STR_ARG(line));
    bool ok = set_writer_put(w, end, kept.len ? buf_str(&kept) : text, err);
    buf_release(&kept);
    return ok;
}

/* Counts that cannot be used would stand in the way each time that the set is opened. */
static bool check_work(const struct set_writer *w, const struct work_scrapes *s, struct error *err)
{
    struct buf ignored = {0};
    struct work work = {0};
    struct load_options options = {.notes = &ignored, .max_size = w->plan->max_size};
    struct profile *p = load_files(&w->out->first, 1, &options, err);
    bool ok = p && work_read_counter(buf_str(&s->before), buf_str(&s->after), w->plan->work_metric,
                                     p, &work, &ignored, err);
    work_release(&work);
    profile_free(p);
    buf_release(&ignored);
    return ok;
}

static bool keep_work(struct set_writer *w, const struct work_scrapes *s)
{
    struct error err;
    if (!s->whole || w->fd < 0)
        return false;
    if (check_work(w, s, &err) && put_scrape(w, SET_WORK_BEFORE_END, buf_str(&s->before), &err) &&
        put_scrape(w, SET_WORK_AFTER_END, buf_str(&s->after), &err))
        return true;
    error_what(&err, "no work counts");
    captured_warn(w->out, &err);
    return false;
}

static size_t rank_of(const char *path)
{
    struct set_name name = {0};
    set_name_parse(path_base(str_of(path)), &name);
    return set_kind_rank(name.kind);
}

static int by_kind(const void *a, const void *b)
{
    return COMPARE(rank_of(*(const char *const *)a), rank_of(*(const char *const *)b));
}

bool capture_run(const struct capture_plan *plan, struct captured *out, struct error *err)
{
    struct set_writer w = set_writer_start(plan, out);
    struct work_scrapes work = {0};
    bool removable = true;
    bool ok = (plan->options->dir.len == 0 || set_writer_open(&w, STR(""), err)) &&
              (plan->signal ? capture_by_signal(&w, &work, &removable, err)
                            : capture_by_url(&w, &work, err));
    vec_sort(&out->paths, by_kind);
    out->first = out->paths.len ? out->paths.at[0] : NULL;
    set_writer_finish(&w, ok && keep_work(&w, &work) ? plan->work_metric : STR(""), removable);
    buf_release(&work.before);
    buf_release(&work.after);
    return ok;
}

bool capture_check(const struct capture_plan *plan, struct error *err)
{
    struct captured nothing = {0};
    struct set_writer w = set_writer_start(plan, &nothing);
    bool folder_known = plan->options->dir.len || (plan->options->name.len && !plan->signal);
    bool ok = (!plan->signal || process_check_signal(plan->process, plan->signal, err)) &&
              (!folder_known || set_writer_open(&w, STR(""), err));
    set_writer_finish(&w, STR(""), false);
    captured_release(&nothing);
    return ok;
}
