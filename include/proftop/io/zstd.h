/* Unpacks zstd data, which may have several frames. */
#ifndef PROFTOP_IO_ZSTD_H
#define PROFTOP_IO_ZSTD_H

#include "proftop/io/stream.h"

/* A frame that holds no data. zstd and LZ4 write it alike. */
bool skippable_frame_sniff(struct str head);
bool zstd_sniff(struct str head);
struct stream *zstd_stream(struct stream *below);

#endif
