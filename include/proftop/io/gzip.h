/* Inflates gzip data, which may have several members. */
#ifndef PROFTOP_IO_GZIP_H
#define PROFTOP_IO_GZIP_H

#include "proftop/io/stream.h"

bool gzip_sniff(struct str head);
struct stream *gzip_stream(struct stream *below);

#endif
