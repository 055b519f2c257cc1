/* Bytes in memory, as a stream. */
#ifndef PROFTOP_IO_BYTES_H
#define PROFTOP_IO_BYTES_H

#include "proftop/io/stream.h"

/* The bytes must outlast the stream. */
struct stream *bytes_stream(struct str bytes);

#endif
