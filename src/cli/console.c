#include "console.h"

#include <stdio.h>
#include <unistd.h>

#include "proftop/base/clock.h"
#include "proftop/base/path.h"
#include "proftop/base/text.h"

enum {
    QUIET_MS = 250,
    REFRESH_MS = 100,
    LINE_WIDTH = 78
};

void console_error(const struct error *err)
{
    struct buf text = {0};
    struct buf summary = {0};
    error_summary(err, &summary);
    note_add(&text, "proftop: %s", buf_cstr(&summary));
    if (err->hint[0])
        note_add(&text, "  %s", err->hint);
    fputs(buf_cstr(&text), stderr);
    buf_release(&text);
    buf_release(&summary);
}

void console_notes(struct buf *notes)
{
    struct str rest = buf_str(notes);
    for (struct str line; str_next(&rest, '\n', &line);)
        fprintf(stderr, "proftop: %.*s\n", STR_ARG(line));
    notes->len = 0;
}

void progress_start(struct progress *p)
{
    *p = (struct progress){.next_ms = clock_monotonic_ms() + QUIET_MS,
                           .enabled = isatty(STDERR_FILENO)};
}

static bool is_due(struct progress *p)
{
    int64_t now_ms = clock_monotonic_ms();
    if (!p->enabled || now_ms < p->next_ms)
        return false;
    p->next_ms = now_ms + REFRESH_MS;
    return true;
}

/* Blanks and a carriage return need no knowledge of the terminal. */
static void write_line(struct progress *p, const char *text)
{
    fprintf(stderr, "%s%*s\r", text, MAX(LINE_WIDTH - text_width(str_of(text), CHARSET_UTF8), 0),
            "");
    p->shown = text[0];
}

void progress_reading(void *progress, const char *name, uint64_t done, uint64_t size)
{
    if (!is_due(progress))
        return;
    struct buf line = {0};
    buf_puts(&line, "reading ");
    text_escape(&line, text_tail(path_base(str_of(name)), LINE_WIDTH - 24, CHARSET_UTF8));
    if (size)
        buf_printf(&line, ": %.0f%%", (double)MIN(done, size) * 100 / (double)size);
    else
        buf_printf(&line, ": %.1f MB", (double)done / 0x1p20);
    write_line(progress, buf_cstr(&line));
    buf_release(&line);
}

void progress_say(struct progress *p, const char *text)
{
    if (is_due(p))
        write_line(p, text);
}

void progress_flush_notes(struct progress *p)
{
    if (!p->notes || !p->notes->len)
        return;
    progress_end(p);
    console_notes(p->notes);
}

void progress_waiting(void *progress, const char *name, int64_t left_ms)
{
    struct progress *p = progress;
    long long seconds = (left_ms + 999) / 1000;
    struct buf line = {0};
    progress_flush_notes(p);
    if (!p->enabled && !p->announced && seconds > 0) {
        note_add(&line, "fetching %s: %llds left", name, seconds);
        console_notes(&line);
        p->announced = true;
    }
    buf_puts(&line, "fetching ");
    text_escape(&line, text_head(str_of(name), LINE_WIDTH - 38, CHARSET_UTF8));
    if (seconds > 0)
        buf_printf(&line, ": %llds left", seconds);
    buf_puts(&line, " (Ctrl-C cancels)");
    progress_say(p, buf_cstr(&line));
    buf_release(&line);
}

void progress_working(void *progress)
{
    progress_say(progress, "adding up the stacks");
}

void progress_end(struct progress *p)
{
    if (p->shown)
        write_line(p, "");
}
