/* Serves /metrics over HTTP: one request a connection, limited in size, time and number. */
#pragma once

#include "output/metrics/metrics.h"

#define SERVER_DEFAULT_ADDRESS "127.0.0.1:9753"

enum {
    SERVER_REQUEST_LIMIT = 8192, /* bytes */
    SERVER_CONNECTION_LIMIT = 64 /* one more closes the oldest */
};

struct event_base;
struct server;

/*
 * `address` is "ADDR:PORT", "[IPV6]:PORT" or a port of 127.0.0.1; port 0 takes any free one. A
 * connection is closed `timeout` nanoseconds after it was made, whatever it is doing.
 */
struct server *server_open(struct event_base *loop, struct metrics *metrics, const char *address,
                           int64_t timeout, struct error *error);
void server_close(struct server *server);

/* As bound: "127.0.0.1:9753". */
const char *server_address(const struct server *server);
