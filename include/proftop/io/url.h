/* The parts of an HTTP URL, as text. */
#ifndef PROFTOP_IO_URL_H
#define PROFTOP_IO_URL_H

#include "proftop/base/buf.h"

/* Views into the text, without the separators, and still percent-encoded. */
struct url {
    struct str scheme;    /* empty for host:port */
    struct str user;      /* name:password */
    struct str authority; /* host:port */
    struct str path;      /* with its first slash */
    struct str query;
};

/* It never fails, so that even a malformed URL can be shown without its password. */
struct url url_split(struct str text);
/* Adds the whole URL, credentials included. */
void url_join(struct buf *out, const struct url *u);
/* Adds the URL without its credentials, and without the values of parameters that may be some. */
void url_add_public(struct buf *out, struct str text);
/* Adds the URL that `reference`, as in a Location header, stands for at `base`. */
void url_resolve(struct buf *out, const struct url *base, struct str reference);
/* Splits an authority. The host loses its brackets, and a missing port is 0. False if malformed. */
bool url_host_port(struct str authority, struct str *host, uint16_t *port);
/* Adds percent-encoded text, decoded. */
void url_decode(struct buf *out, struct str text);
/* True for the parameters of Go's handlers: seconds, debug and gc. Any other may be a token. */
bool url_parameter_is_public(struct str name);
/* Finds a parameter of the query. */
bool url_parameter(struct str query, const char *name, struct str *value);

#endif
