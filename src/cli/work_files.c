#include "work_files.h"

#include "proftop/collect/fetch.h"
#include "proftop/formats/work_counts.h"
#include "proftop/io/stream.h"
#include "proftop/report/work_rows.h"

/* Through a stream, so that a pipe such as <(psql ...) will do. */
static bool read_whole(const char *path, struct buf *out, struct error *err)
{
    enum {
        MAX_BYTES = 64 << 20
    };
    struct stream *in = stream_open(path, err);
    struct str chunk = STR(" ");
    bool ok = in != NULL;
    while (ok && chunk.len && (ok = stream_next(in, &chunk, err))) {
        buf_add(out, chunk);
        if (out->len > MAX_BYTES) {
            error_set(err, "it is larger than %d MB", MAX_BYTES >> 20);
            ok = error_hint(err, "name a table of counts");
        }
    }
    stream_close(in);
    return ok || error_what(err, "cannot read %s", path);
}

static bool is_scraped(const struct request *r)
{
    return r->work.len && fetch_is_url(r->work.ptr);
}

static bool check_flags(const struct request *r, struct error *err)
{
    if (is_scraped(r) && !r->work_metric.len)
        return error_set(err, "-work names a server, but not which of its counters to read") ||
               error_hint(err, "add -work_metric=NAME");
    if (is_scraped(r) && !r->work_before.len &&
        !(r->sources.len && !r->options->fetch.pyroscope.server.len &&
          fetch_is_url(r->sources.at[0])))
        return error_set(err, "a server's counter can be read only while its profile is fetched") ||
               error_hint(err, "for a saved profile, write -work_before=FILE -work=FILE");
    if ((r->work_metric.len || r->work_before.len) && !is_scraped(r) &&
        !(r->work.len && r->work_metric.len && r->work_before.len)) {
        error_set(err,
                  "a counter needs its name, and a scrape from before and from after the profile");
        return error_hint(err, "write -work_metric=NAME with -work=URL, or with "
                               "-work_before=FILE -work=FILE");
    }
    return true;
}

static bool scrape(const struct request *r, const struct loading *l, struct buf *out,
                   struct error *err)
{
    return fetch_metrics(r->work.ptr, &r->options->fetch.http, l->cancel_fd, out, err);
}

bool work_files_begin(struct work_files *f, const struct request *r, const struct loading *l,
                      struct error *err)
{
    f->request = r;
    if (!check_flags(r, err) ||
        (r->base_work.len && !read_whole(r->base_work.ptr, &f->base, err)) ||
        (r->work_before.len && !read_whole(r->work_before.ptr, &f->before, err)))
        return false;
    if (is_scraped(r))
        return r->work_before.len || scrape(r, l, &f->before, err);
    return r->work.len == 0 || read_whole(r->work.ptr, &f->after, err);
}

bool work_files_end(struct work_files *f, const struct request *r, const struct loading *l,
                    struct error *err)
{
    return !is_scraped(r) || scrape(r, l, &f->after, err);
}

bool work_files_read(struct work_files *f, const struct profile *p, struct work *work,
                     struct work *base_work, struct buf *notes, struct error *err)
{
    const struct request *r = f->request;
    if (r->base_work.len && !work_read_table(buf_str(&f->base), p, base_work, notes, err))
        return error_what(err, "cannot read work counts from %s", r->base_work.ptr);
    if (r->work.len == 0)
        return true;
    if (r->work_metric.len ? !work_read_counter(buf_str(&f->before), buf_str(&f->after),
                                                r->work_metric, p, work, notes, err)
                           : !work_read_table(buf_str(&f->after), p, work, notes, err))
        return error_what(err, "cannot read work counts from %s",
                          fetch_display_name(r->work.ptr, &f->arena));
    work_notes(work, p, notes);
    return true;
}

void work_files_release(struct work_files *f)
{
    buf_release(&f->before);
    buf_release(&f->after);
    buf_release(&f->base);
    arena_release(&f->arena);
}
