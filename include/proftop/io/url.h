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
/* Finds a parameter of the query. */
bool url_parameter(struct str query, const char *name, struct str *value);

#endif
