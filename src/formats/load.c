#include "proftop/formats/load.h"

#include <inttypes.h>

#include "proftop/io/gzip.h"
#include "proftop/profile/merge.h"

#include "diagnose.h"
#include "format.h"

enum {
    HEAD_BYTES = 4096,
    MAX_COMPRESSION_LAYERS = 4,
    /* How far past a decoding error to look for damage in the compression below it. */
    DAMAGE_SEARCH_BYTES = 64 << 20,
};

static const struct format formats[] = {
    {pprof_sniff, pprof_read},
};

/* The top of the stack of streams. It passes chunks through and reports progress. */
struct loader {
    struct stream stream;
    const char *name;
    const struct load_options *options;
    struct stream *layers[MAX_COMPRESSION_LAYERS + 2]; /* the caller's stream first */
    size_t top;
    bool broken; /* a stream failed, and must not be read again */
};

static bool fill_with_progress(struct stream *s, struct error *err)
{
    struct loader *l = (struct loader *)s;
    if (l->options->progress)
        l->options->progress(l->options->context, l->name, l->layers[0]->offset,
                             l->layers[0]->size);
    l->broken = !stream_next(l->layers[l->top], &s->pending, err);
    return !l->broken;
}

static void push_layer(struct loader *l, struct stream *(*wrap)(struct stream *))
{
    l->layers[l->top + 1] = wrap(l->layers[l->top]);
    l->top++;
}

static bool unpack(struct loader *l, struct error *err)
{
    for (;;) {
        struct str head;
        if (!stream_peek(l->layers[l->top], 2, &head, err))
            return false;
        if (!gzip_sniff(head))
            break;
        if (l->top == MAX_COMPRESSION_LAYERS) {
            error_set(err, "it is compressed more than %d times over", MAX_COMPRESSION_LAYERS);
            return error_hint(err, "if it really is a profile, unpack it first with gunzip");
        }
        push_layer(l, gzip_stream);
    }
    if (l->top > 0)
        push_layer(l, stream_read_ahead);
    return true;
}

/* Damaged gzip data often inflates to nonsense before its checksum fails. If so, the checksum
 * is the better explanation. */
static void prefer_stream_error(struct loader *l, struct error *err)
{
    uint64_t limit = l->stream.offset + DAMAGE_SEARCH_BYTES;
    struct str chunk = STR(" ");
    while (l->top > 0 && !l->broken && chunk.len && l->stream.offset < limit)
        stream_next(&l->stream, &chunk, err);
}

static struct profile *read_format(struct loader *l, struct error *err)
{
    struct str head;
    if (!stream_peek(&l->stream, HEAD_BYTES, &head, err))
        return NULL;
    head = str_head(head, HEAD_BYTES);
    const struct format *format = NULL;
    for (size_t i = 0; !format && head.len && i < COUNT_OF(formats); i++)
        if (formats[i].sniff(head))
            format = &formats[i];
    struct builder *b = builder_new();
    if (format ? format->read(&l->stream, b, err) : diagnose_unknown(head, err))
        return builder_finish(b, err);
    builder_free(b);
    prefer_stream_error(l, err);
    return NULL;
}

struct profile *load_stream(struct stream *in, const char *name, const struct load_options *options,
                            struct error *err)
{
    struct loader l = {
        .stream.fill = fill_with_progress, .name = name, .options = options, .layers = {in}};
    struct profile *p = NULL;
    struct buf raw_head = {0};
    struct str head;
    if (stream_peek(in, HEAD_BYTES, &head, err)) {
        buf_add(&raw_head, str_head(head, HEAD_BYTES));
        p = unpack(&l, err) ? read_format(&l, err) : NULL;
    }
    for (; l.top > 0; l.top--) {
        if (p && l.layers[l.top]->trailing)
            note_add(options->notes,
                     "%s: ignored %" PRIu64 " trailing bytes after the compressed data", name,
                     l.layers[l.top]->trailing);
        stream_close(l.layers[l.top]);
    }
    if (!p) {
        diagnose_line_ends(buf_str(&raw_head), err);
        error_what(err, "cannot read %s", name);
    }
    buf_release(&raw_head);
    buf_release(&l.stream.joined);
    return p;
}

static struct profile *load_file(const char *path, const struct load_options *options,
                                 struct error *err)
{
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    struct stream *in = stream_open(path, err);
    if (!in) {
        error_what(err, "cannot read %s", name);
        return NULL;
    }
    struct profile *p = load_stream(in, name, options, err);
    stream_close(in);
    return p;
}

struct profile *load_files(const char *const *paths, size_t count,
                           const struct load_options *options, struct error *err)
{
    if (count == 1)
        return load_file(paths[0], options, err);
    struct merge *m = merge_new();
    for (size_t i = 0; i < count; i++) {
        struct profile *p = load_file(paths[i], options, err);
        bool ok = p && (merge_add(m, p, err) || error_what(err, "cannot merge %s", paths[i]));
        profile_free(p);
        if (!ok) {
            merge_free(m);
            return NULL;
        }
    }
    struct profile *merged = merge_finish(m, err);
    if (!merged)
        error_what(err, "cannot merge %s with the other sources", paths[0]);
    return merged;
}
