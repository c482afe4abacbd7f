#include "output/metrics/server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <event2/buffer.h>
#include <event2/bufferevent.h>
#include <event2/event.h>
#include <event2/http.h>
#include <event2/listener.h>
#include <string.h>

#include "base/clock.h"
#include "output/metrics/exposition.h"

union socket_address {
    struct sockaddr any;
    struct sockaddr_in v4;
    struct sockaddr_in6 v6;
};

/*
 * evhttp's own time-out starts again with every byte, so a very slow client would never time out.
 */
struct connection {
    struct bufferevent *channel; /* we hold a reference, so it outlives evhttp's use of it */
    int64_t deadline;
};

struct server {
    struct evhttp *http;
    struct event *timer;
    struct metrics *metrics;
    char *address;
    int64_t timeout;
    ARRAY(struct connection) connections; /* oldest first */
};

/* Numbers only: looking a name up would not work in a static binary. */
static bool parse_host(const char *host, uint16_t port, union socket_address *address)
{
    if (!*host || strcmp(host, "localhost") == 0)
        host = "127.0.0.1";
    address->v4 = (struct sockaddr_in){.sin_family = AF_INET, .sin_port = htons(port)};
    if (inet_pton(AF_INET, host, &address->v4.sin_addr) == 1)
        return true;
    address->v6 = (struct sockaddr_in6){.sin6_family = AF_INET6, .sin6_port = htons(port)};
    return inet_pton(AF_INET6, host, &address->v6.sin6_addr) == 1;
}

static bool parse_address(const char *text, union socket_address *address, struct error *error)
{
    const char *const colon = strrchr(text, ':');
    const int length = colon ? (int)(colon - text) : 0;
    const bool bracketed = length > 2 && text[0] == '[' && text[length - 1] == ']';
    char *const host = bracketed ? memory_format("%.*s", length - 2, text + 1)
                                 : memory_format("%.*s", length, text);
    int64_t port = 0;
    const bool parsed = parse_count(colon ? colon + 1 : text, &port) && port <= UINT16_MAX &&
                        (bracketed || !strchr(host, ':')) &&
                        parse_host(host, (uint16_t)port, address);
    free(host);
    return parsed || error_set(error,
                               "--listen takes an IP address and a port, such as %s or [::1]:9753, "
                               "not '%s'",
                               SERVER_DEFAULT_ADDRESS, text);
}

static char *bound_address(struct evconnlistener *listener)
{
    union socket_address address = {.v6 = {0}};
    char host[INET6_ADDRSTRLEN] = "";
    getsockname(evconnlistener_get_fd(listener), &address.any, &(socklen_t){sizeof address});
    if (address.any.sa_family == AF_INET) {
        inet_ntop(AF_INET, &address.v4.sin_addr, host, sizeof host);
        return memory_format("%s:%d", host, ntohs(address.v4.sin_port));
    }
    inet_ntop(AF_INET6, &address.v6.sin6_addr, host, sizeof host);
    return memory_format("[%s]:%d", host, ntohs(address.v6.sin6_port));
}

static bool is_in_use(const struct connection *connection)
{
    bufferevent_event_cb on_event = NULL;
    bufferevent_getcb(connection->channel, NULL, NULL, &on_event, NULL);
    return on_event != NULL;
}

/* Drops the connections that are over or overdue, and the oldest beyond `room`. */
static void sweep(struct server *server, size_t room)
{
    const int64_t now = clock_now();
    size_t kept = 0;
    for (size_t i = server->connections.count; i-- > 0;) {
        const struct connection connection = server->connections.items[i];
        if (is_in_use(&connection) && connection.deadline > now && ++kept <= room)
            continue;
        if (is_in_use(&connection))
            bufferevent_trigger_event(connection.channel, BEV_EVENT_READING | BEV_EVENT_TIMEOUT, 0);
        bufferevent_decref(connection.channel);
        ARRAY_REMOVE(&server->connections, i, 1);
    }
}

static void await_next_deadline(struct server *server)
{
    if (server->connections.count == 0)
        return;
    const struct timeval wait =
        clock_timeval(figure_max(server->connections.items[0].deadline - clock_now(), MILLISECOND));
    evtimer_add(server->timer, &wait);
}

static void on_deadline(evutil_socket_t fd, short what, void *context)
{
    (void)fd;
    (void)what;
    sweep(context, SERVER_CONNECTION_LIMIT);
    await_next_deadline(context);
}

static struct bufferevent *on_connection(struct event_base *loop, void *context)
{
    struct server *const server = context;
    sweep(server, SERVER_CONNECTION_LIMIT - 1);
    struct bufferevent *const channel = bufferevent_socket_new(loop, -1, 0);
    if (!channel)
        return NULL;

    /* evhttp goes on reading while it sends a reply, and would keep whatever came. */
    bufferevent_setwatermark(channel, EV_READ, 0, (size_t)2 * SERVER_REQUEST_LIMIT);
    bufferevent_incref(channel);
    ARRAY_PUSH(&server->connections, (struct connection){channel, clock_now() + server->timeout});
    await_next_deadline(server);
    return channel;
}

static void reply(struct evhttp_request *request, int status, const char *text)
{
    struct evkeyvalq *const headers = evhttp_request_get_output_headers(request);
    evhttp_add_header(headers, "Content-Type", EXPOSITION_CONTENT_TYPE);
    evhttp_add_header(headers, "Connection", "close");
    if (evhttp_request_get_command(request) != EVHTTP_REQ_HEAD)
        evbuffer_add(evhttp_request_get_output_buffer(request), text, strlen(text));
    evhttp_send_reply(request, status, NULL, NULL);
}

static void on_request(struct evhttp_request *request, void *context)
{
    const struct server *const server = context;
    const char *const path = evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request));
    if (!path || strcmp(path, "/metrics") != 0) {
        reply(request, path && strcmp(path, "/") == 0 ? HTTP_OK : HTTP_NOTFOUND,
              "scopetop serves its metrics at /metrics\n");
        return;
    }
    struct buffer text = {0};
    metrics_refresh(server->metrics, clock_now());
    exposition_write(&text, server->metrics);
    reply(request, HTTP_OK, buffer_text(&text));
    buffer_free(&text);
}

static bool start(struct server *server, struct event_base *loop, const char *text,
                  struct error *error)
{
    union socket_address address;
    if (!parse_address(text, &address, error))
        return false;
    server->http = evhttp_new(loop);
    server->timer = evtimer_new(loop, on_deadline, server);
    if (!server->http || !server->timer)
        return error_set(error, "cannot start the HTTP server");
    evhttp_set_allowed_methods(server->http, EVHTTP_REQ_GET | EVHTTP_REQ_HEAD);
    evhttp_set_max_headers_size(server->http, SERVER_REQUEST_LIMIT);
    evhttp_set_max_body_size(server->http, 0);
    evhttp_set_bevcb(server->http, on_connection, server);
    evhttp_set_gencb(server->http, on_request, server);

    struct evconnlistener *const listener = evconnlistener_new_bind(
        loop, NULL, NULL, LEV_OPT_CLOSE_ON_FREE | LEV_OPT_CLOSE_ON_EXEC | LEV_OPT_REUSEABLE, -1,
        &address.any, sizeof address);
    if (!listener)
        return error_set(error, "cannot listen on %s: %s", text, strerror(errno));
    server->address = bound_address(listener);
    if (evhttp_bind_listener(server->http, listener))
        return true;
    evconnlistener_free(listener);
    return error_set(error, "cannot start the HTTP server");
}

struct server *server_open(struct event_base *loop, struct metrics *metrics, const char *address,
                           int64_t timeout, struct error *error)
{
    struct server *const server = memory_new(1, sizeof *server);
    server->metrics = metrics;
    server->timeout = timeout;
    if (start(server, loop, address, error))
        return server;
    server_close(server);
    return NULL;
}

void server_close(struct server *server)
{
    if (!server)
        return;
    sweep(server, 0);
    if (server->http)
        evhttp_free(server->http);
    if (server->timer)
        event_free(server->timer);
    ARRAY_FREE(&server->connections);
    free(server->address);
    free(server);
}

const char *server_address(const struct server *server)
{
    return server->address;
}
