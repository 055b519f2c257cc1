/* One request to one address and its reply, on libevent. Its callbacks only record what happens,
 * and the owner looks between turns of the loop, so nothing is freed under libevent's feet. */
#ifndef PROFTOP_IO_EXCHANGE_H
#define PROFTOP_IO_EXCHANGE_H

#include <event2/bufferevent.h>
#include <event2/event.h>

#include "route.h"
#include "tls.h"

enum exchange_state {
    EXCHANGE_RUNNING,
    EXCHANGE_WHOLE,
    EXCHANGE_UNREACHED, /* no connection was made */
    EXCHANGE_CUT,       /* it closed before the reply was whole */
    EXCHANGE_GARBLED,   /* the reply is not HTTP */
    EXCHANGE_TOO_LARGE,
};

/* It must not move between start and release. A zeroed one can be released. */
struct exchange {
    enum exchange_state state;
    bool connected;
    int status; /* 0 until the header has come */
    bool from_pprof, web_page, gzipped;
    struct buf reason, location, body;
    int socket_error;
    unsigned long tls_error;
    SSL *session;

    uint64_t max_bytes;
    struct evhttp_connection *connection;
    bufferevent_event_cb http_event; /* libevent's own, with its argument */
    void *http_context;
};

struct exchange_request {
    const struct route *route;
    const char *address;
    const struct str *post; /* NULL for a GET */
    SSL *session;           /* NULL for plain HTTP; the exchange takes it */
    uint64_t max_bytes;
};

void exchange_start(struct exchange *x, struct event_base *base,
                    const struct exchange_request *request);
/* Call it after each turn of the loop. */
bool exchange_ended(struct exchange *x);
/* Bytes that have come, whether or not they are in the body yet. */
uint64_t exchange_received(const struct exchange *x);
void exchange_release(struct exchange *x);

#endif
