#include "proftop/io/gzip.h"

#include <inttypes.h>

#include "proftop/base/mem.h"
#define ZLIB_CONST
#include <zlib.h>

struct gzip {
    struct stream stream;
    struct stream *below;
    z_stream z;
    bool between_members;
    char chunk[STREAM_CHUNK_BYTES];
};

bool gzip_sniff(struct str head)
{
    return str_starts(head, "\x1f\x8b");
}

static bool count_trailing(struct gzip *g, struct error *err)
{
    struct str chunk;
    do {
        if (!stream_next(g->below, &chunk, err))
            return false;
        g->stream.trailing += chunk.len;
    } while (chunk.len);
    return true;
}

/* Runs zlib once over the input at hand. */
static bool inflate_some(struct gzip *g, struct str input, struct error *err)
{
    uInt offered = (uInt)MIN(input.len, STREAM_CHUNK_BYTES);
    g->z.next_in = (const Bytef *)input.ptr;
    g->z.avail_in = offered;
    int status = inflate(&g->z, Z_NO_FLUSH);
    stream_skip(g->below, offered - g->z.avail_in);
    g->between_members = status == Z_STREAM_END;
    if (status == Z_OK || status == Z_STREAM_END)
        return true;
    if (status == Z_MEM_ERROR)
        mem_exhausted();
    uint64_t offset = g->below->offset;
    if (status == Z_BUF_ERROR) {
        error_set(err, "the file is truncated: its gzip data ends early, at byte %" PRIu64, offset);
        return error_hint(
            err, "the writer may have been killed, or the copy is incomplete; take it again");
    }
    error_set(err, "its gzip data is damaged near byte %" PRIu64 " (%s)", offset,
              g->z.msg ? g->z.msg : "unknown cause");
    return error_hint(err, "copy the file again, in binary mode");
}

static bool fill(struct stream *s, struct error *err)
{
    struct gzip *g = (struct gzip *)s;
    g->z.next_out = (Bytef *)g->chunk;
    g->z.avail_out = sizeof g->chunk;
    while (g->z.avail_out) {
        struct str input;
        if (!stream_peek(g->below, g->between_members ? 2 : 1, &input, err))
            return false;
        if (g->between_members && !gzip_sniff(input)) {
            if (!count_trailing(g, err))
                return false;
            break;
        }
        if (g->between_members)
            inflateReset(&g->z);
        if (!inflate_some(g, input, err))
            return false;
    }
    s->pending = (struct str){g->chunk, sizeof g->chunk - g->z.avail_out};
    return true;
}

static void end(struct stream *s)
{
    inflateEnd(&((struct gzip *)s)->z);
}

struct stream *gzip_stream(struct stream *below)
{
    enum {
        EXPECT_GZIP_HEADER = 16
    };
    struct gzip *g = mem_alloc(1, sizeof *g);
    g->stream.fill = fill;
    g->stream.close = end;
    g->below = below;
    if (inflateInit2(&g->z, MAX_WBITS + EXPECT_GZIP_HEADER) != Z_OK)
        mem_exhausted();
    return &g->stream;
}
