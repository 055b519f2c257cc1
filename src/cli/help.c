#include "help.h"

#include "proftop/base/text.h"

#include "flags.h"

enum {
    HELP_WIDTH = 80,
    TEXT_COLUMN = 28
};

static void add_flag(struct buf *out, const struct flag *flag)
{
    size_t start = out->len;
    buf_printf(out, "  -%s", flag->name);
    if (flag->placeholder)
        buf_printf(out, "=%s", flag->placeholder);
    int column = (int)(out->len - start);
    if (column >= TEXT_COLUMN - 1) {
        buf_putc(out, '\n');
        column = 0;
    }
    for (struct str rest = str_of(flag->help); rest.len; column = 0) {
        buf_repeat(out, ' ', TEXT_COLUMN - column);
        buf_add(out, text_wrap(&rest, HELP_WIDTH - TEXT_COLUMN, CHARSET_ASCII));
        buf_putc(out, '\n');
    }
}

void help_add(struct buf *out)
{
    buf_puts(out, "usage: proftop [flags] SOURCE...\n"
                  "       proftop diff [flags] BASE NEW\n"
                  "\n"
                  "Explore a pprof profile in the terminal; press ? there for the keys.\n"
                  "A SOURCE is a file, or - for standard input. Several are merged.\n"
                  "A report flag prints and exits. Without a terminal, -top is printed.\n"
                  "Flags take one dash or two, as -f=v or -f v, before or after the sources.\n");
    for (const struct flag *flag = flags; flag < flags + flag_count; flag++) {
        if (flag->group)
            buf_printf(out, "\n%s:\n", flag->group);
        add_flag(out, flag);
    }
}
