/* What a reader of one profile format provides. The table of them is in load.c. */
#ifndef PROFTOP_FORMATS_FORMAT_H
#define PROFTOP_FORMATS_FORMAT_H

#include "proftop/io/stream.h"
#include "proftop/profile/builder.h"

struct format {
    /* Decides from the first few kB of the data, which are not empty. */
    bool (*sniff)(struct str head);
    bool (*read)(struct stream *in, struct builder *b, struct error *err);
};

bool pprof_sniff(struct str head);
bool pprof_read(struct stream *in, struct builder *b, struct error *err);

#endif
