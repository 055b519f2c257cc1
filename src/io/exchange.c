#include "exchange.h"

#include <errno.h>
#include <event2/buffer.h>
#include <event2/bufferevent_ssl.h>
#include <event2/http.h>
#include <openssl/err.h>

enum {
    MAX_HEADER_BYTES = 256 << 10,
    MAX_ERROR_BYTES = 64 << 10,
    /* libevent has timeouts of its own, which must never come before the caller's. */
    NEVER_SECONDS = 1 << 30,
};

static void end(struct exchange *x, enum exchange_state state)
{
    if (x->state == EXCHANGE_RUNNING)
        x->state = state;
}

static int on_header(struct evhttp_request *request, void *exchange)
{
    struct exchange *x = exchange;
    const struct evkeyvalq *headers = evhttp_request_get_input_headers(request);
    x->status = evhttp_request_get_response_code(request);
    x->reason.len = x->location.len = 0;
    buf_add(&x->reason, str_of(evhttp_request_get_response_code_line(request)));
    buf_add(&x->location, str_of(evhttp_find_header(headers, "Location")));
    x->from_pprof = evhttp_find_header(headers, "X-Go-Pprof") != NULL;
    x->web_page = str_starts(str_of(evhttp_find_header(headers, "Content-Type")), "text/html");
    x->gzipped =
        str_equal_fold(str_of(evhttp_find_header(headers, "Content-Encoding")), STR("gzip"));
    if (x->status / 100 == 3 && x->location.len)
        end(x, EXCHANGE_WHOLE);
    return 0;
}

static void on_body(struct evhttp_request *request, void *exchange)
{
    struct exchange *x = exchange;
    struct evbuffer *input = evhttp_request_get_input_buffer(request);
    size_t size = evbuffer_get_length(input);
    vec_reserve(&x->body, size);
    evbuffer_remove(input, x->body.at + x->body.len, size);
    x->body.len += size;
    if (x->status != HTTP_OK && x->body.len > MAX_ERROR_BYTES)
        end(x, EXCHANGE_WHOLE);
}

static void on_error(enum evhttp_request_error error, void *exchange)
{
    struct exchange *x = exchange;
    end(x, !x->connected                        ? EXCHANGE_UNREACHED
           : error == EVREQ_HTTP_INVALID_HEADER ? EXCHANGE_GARBLED
           : error == EVREQ_HTTP_DATA_TOO_LONG  ? EXCHANGE_TOO_LARGE
                                                : EXCHANGE_CUT);
}

static void on_done(struct evhttp_request *request, void *exchange)
{
    struct exchange *x = exchange;
    if (!request || !x->status) {
        on_error(EVREQ_HTTP_EOF, x);
        return;
    }
    on_body(request, x);
    end(x, EXCHANGE_WHOLE);
}

/* libevent's HTTP layer forgets why a connection failed, so this listens in ahead of it. */
static void on_connection_event(struct bufferevent *channel, short what, void *exchange)
{
    int cause = errno;
    struct exchange *x = exchange;
    if (what & BEV_EVENT_CONNECTED)
        x->connected = true;
    else
        x->socket_error = cause;
    errno = cause;
    x->http_event(channel, what, x->http_context);
}

static struct bufferevent *new_channel(struct event_base *base, SSL *session)
{
    if (!session)
        return bufferevent_socket_new(base, -1, BEV_OPT_CLOSE_ON_FREE);
    /* Unless deferred, the end of the stream can be reported ahead of its last data. */
    struct bufferevent *channel =
        bufferevent_openssl_socket_new(base, -1, session, BUFFEREVENT_SSL_CONNECTING,
                                       BEV_OPT_CLOSE_ON_FREE | BEV_OPT_DEFER_CALLBACKS);
    if (channel)
        bufferevent_openssl_set_allow_dirty_shutdown(channel, 1);
    return channel;
}

static struct evhttp_request *new_request(struct exchange *x, const struct exchange_request *wanted)
{
    struct evhttp_request *request = evhttp_request_new(on_done, x);
    if (!request)
        mem_exhausted();
    evhttp_request_set_header_cb(request, on_header);
    evhttp_request_set_chunked_cb(request, on_body);
    evhttp_request_set_error_cb(request, on_error);
    for (size_t i = 0; i < wanted->route->header_count; i++)
        evhttp_add_header(evhttp_request_get_output_headers(request),
                          wanted->route->headers[i].name, wanted->route->headers[i].value);
    if (wanted->post)
        evbuffer_add(evhttp_request_get_output_buffer(request), wanted->post->ptr,
                     wanted->post->len);
    return request;
}

void exchange_start(struct exchange *x, struct event_base *base,
                    const struct exchange_request *request)
{
    *x = (struct exchange){.session = request->session, .max_bytes = request->max_bytes};
    struct bufferevent *channel = new_channel(base, request->session);
    if (channel)
        x->connection = evhttp_connection_base_bufferevent_new(
            base, NULL, channel, request->address, request->route->peer_port);
    if (!x->connection)
        mem_exhausted();
    evhttp_connection_set_timeout(x->connection, NEVER_SECONDS);
    evhttp_connection_set_max_headers_size(x->connection, MAX_HEADER_BYTES);
    if (evhttp_make_request(x->connection, new_request(x, request),
                            request->post ? EVHTTP_REQ_POST : EVHTTP_REQ_GET,
                            request->route->target) != 0)
        end(x, EXCHANGE_UNREACHED);
    if (x->state != EXCHANGE_RUNNING)
        return;
    evutil_make_socket_closeonexec(bufferevent_getfd(channel));
    bufferevent_getcb(channel, NULL, NULL, &x->http_event, &x->http_context);
    bufferevent_setcb(channel, NULL, NULL, on_connection_event, x);
}

uint64_t exchange_received(const struct exchange *x)
{
    if (!x->connection)
        return 0;
    struct bufferevent *channel = evhttp_connection_get_bufferevent(x->connection);
    return x->body.len + evbuffer_get_length(bufferevent_get_input(channel));
}

bool exchange_ended(struct exchange *x)
{
    /* No limit is given to libevent, so this is how it reports a chunk that it cannot read. */
    if (x->state == EXCHANGE_TOO_LARGE && x->body.len <= x->max_bytes)
        x->state = EXCHANGE_GARBLED;
    if (x->status && exchange_received(x) > x->max_bytes)
        x->state = EXCHANGE_TOO_LARGE;
    if (x->state == EXCHANGE_RUNNING)
        return false;
    struct bufferevent *channel = evhttp_connection_get_bufferevent(x->connection);
    for (unsigned long code; x->session && (code = bufferevent_get_openssl_error(channel));)
        if (ERR_GET_LIB(code) == ERR_LIB_SSL)
            x->tls_error = code;
    return true;
}

void exchange_release(struct exchange *x)
{
    if (x->connection)
        evhttp_connection_free(x->connection);
    buf_release(&x->reason);
    buf_release(&x->location);
    buf_release(&x->body);
    *x = (struct exchange){0};
}
