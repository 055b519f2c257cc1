/* Unpacks LZ4 data, which may have several frames. */
#ifndef PROFTOP_IO_LZ4_H
#define PROFTOP_IO_LZ4_H

#include "proftop/io/stream.h"

bool lz4_sniff(struct str head);
struct stream *lz4_stream(struct stream *below);
/* The older form, which lz4 -l writes. */
bool lz4_legacy_sniff(struct str head);
struct stream *lz4_legacy_stream(struct stream *below);

#endif
