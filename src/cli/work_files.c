#include "work_files.h"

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

static bool load_base_work(const char *path, const struct profile *p, struct work *work,
                           struct buf *notes, struct error *err)
{
    struct buf bytes = {0};
    bool ok =
        read_whole(path, &bytes, err) && (work_read_table(buf_str(&bytes), p, work, notes, err) ||
                                          error_what(err, "cannot read work counts from %s", path));
    buf_release(&bytes);
    return ok;
}

bool work_files_load(const struct options *o, const struct profile *p, struct work *work,
                     struct work *base_work, struct buf *notes, struct error *err)
{
    bool counter = o->work_metric.len || o->work_before.len;
    if (counter && !(o->work.len && o->work_metric.len && o->work_before.len)) {
        error_set(err,
                  "a counter needs its name, and a scrape from before and from after the profile");
        return error_hint(err, "write -work_metric=NAME -work_before=FILE -work=FILE");
    }
    if (o->base_work.len && !load_base_work(o->base_work.ptr, p, base_work, notes, err))
        return false;
    if (o->work.len == 0)
        return true;
    struct buf before = {0};
    struct buf bytes = {0};
    bool ok = read_whole(o->work.ptr, &bytes, err) &&
              (!counter || read_whole(o->work_before.ptr, &before, err));
    if (ok) {
        ok = counter ? work_read_counter(buf_str(&before), buf_str(&bytes), o->work_metric, p, work,
                                         notes, err)
                     : work_read_table(buf_str(&bytes), p, work, notes, err);
        if (ok)
            work_notes(work, p, notes);
        else
            error_what(err, "cannot read work counts from %s", o->work.ptr);
    }
    buf_release(&before);
    buf_release(&bytes);
    return ok;
}
