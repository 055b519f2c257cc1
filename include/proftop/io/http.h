/* HTTP and HTTPS requests. */
#ifndef PROFTOP_IO_HTTP_H
#define PROFTOP_IO_HTTP_H

#include "proftop/base/error.h"
#include "proftop/base/vec.h"

/* What the user's flags say of every request. Empty strings are not set. */
struct http_options {
    str_vec headers; /* "Name: value" */
    struct str tls_ca, tls_cert, tls_key;
    int64_t timeout_ms; /* 0 for pprof's rule */
};

#endif
