/* The HTTP server and its limits, on a loopback port of its own. */
#include <arpa/inet.h>
#include <errno.h>
#include <event2/event.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "output/metrics/server.h"
#include "support/program.h"
#include "support/testing.h"

#define FOR_EVER (3600 * SECOND)

static struct event_base *loop;
static struct session *session;
static struct metrics *metrics;
static struct server *server;
static struct buffer reply;

static void start(int64_t timeout)
{
    struct error error;
    loop = event_base_new();
    session = session_new(SETTINGS_DEFAULT);
    metrics = metrics_new(session, SECOND);
    server = server_open(loop, metrics, "0", timeout, &error);
    assert_non_null(server);
    assert_true(text_starts_with(server_address(server), "127.0.0.1:"));
}

static int stop(void **state)
{
    (void)state;
    server_close(server);
    metrics_free(metrics);
    session_free(session);
    event_base_free(loop);
    buffer_free(&reply);
    return 0;
}

static void let_server_work(void)
{
    event_base_loopexit(loop, &(struct timeval){.tv_usec = 2000});
    event_base_dispatch(loop);
}

static int connect_and_send(const char *request)
{
    int64_t port = 0;
    assert_true(parse_count(strchr(server_address(server), ':') + 1, &port));
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons((uint16_t)port),
                                        .sin_addr = {htonl(INADDR_LOOPBACK)}};
    const int client = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(connect(client, (const struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(write(client, request, strlen(request)), strlen(request));
    let_server_work();
    return client;
}

/* Adds what has come to `reply`. */
static bool is_open(int client)
{
    char bytes[4096];
    ssize_t length = 0;
    while ((length = recv(client, bytes, sizeof bytes, MSG_DONTWAIT)) > 0)
        buffer_add(&reply, bytes, (size_t)length);
    return length < 0 && errno == EAGAIN;
}

/* Waits for the server to close the connection, sending `trickle` now and then. */
static const char *await_close(int client, const char *trickle)
{
    const int64_t deadline = clock_now() + 120 * SECOND;
    for (buffer_clear(&reply); is_open(client); let_server_work()) {
        assert_true(clock_now() < deadline);
        send(client, trickle, strlen(trickle), 0);
    }
    close(client);
    return buffer_text(&reply);
}

static const char *ask(const char *request)
{
    return await_close(connect_and_send(request), "");
}

TEST(it_answers_get_and_head_of_metrics)
{
    start(FOR_EVER);
    assert_contains(ask("GET /metrics?x=1 HTTP/1.1\r\n\r\n"), "\nscopetop_build_info{version=");
    assert_contains(buffer_text(&reply), "Content-Type: text/plain; version=0.0.4");
    assert_true(text_ends_with(ask("HEAD /metrics HTTP/1.1\r\n\r\n"), "\r\n\r\n"));
    assert_contains(ask("GET / HTTP/1.0\r\n\r\n"), "/metrics");
    assert_contains(ask("GET /other HTTP/1.1\r\n\r\n"), " 404 ");
    assert_contains(ask("DELETE /metrics HTTP/1.1\r\n\r\n"), " 501 ");
    assert_contains(ask("nonsense\r\n\r\n"), " 400 ");
}

TEST(a_large_request_is_refused)
{
    start(FOR_EVER);
    assert_contains(ask("GET /metrics HTTP/1.1\r\nContent-Length: 1\r\n\r\nx"), " 413 ");
    char *const endless =
        memory_format("GET /metrics HTTP/1.1\r\nA: %0*d", 3 * SERVER_REQUEST_LIMIT, 0);
    assert_null(strstr(ask(endless), " 200 "));
    free(endless);
    assert_contains(ask("GET /metrics HTTP/1.1\r\n\r\n"), " 200 ");
}

TEST(a_silent_or_trickling_client_is_cut_off)
{
    start(100 * MILLISECOND);
    assert_string_equal(ask(""), "");
    assert_string_equal(await_close(connect_and_send("GET /"), "a"), "");
}

TEST(idle_clients_cannot_keep_a_scraper_out)
{
    int idle[SERVER_CONNECTION_LIMIT];
    start(FOR_EVER);
    for (size_t i = 0; i < COUNT_OF(idle); i++)
        idle[i] = connect_and_send("");
    assert_contains(ask("GET /metrics HTTP/1.1\r\n\r\n"), " 200 ");
    await_close(idle[0], "");
    for (size_t i = 1; i < COUNT_OF(idle); i++) {
        assert_true(is_open(idle[i]));
        close(idle[i]);
    }
}

TEST(a_bad_or_taken_address_is_named)
{
    struct error error;
    start(FOR_EVER);
    assert_null(server_open(loop, metrics, server_address(server), FOR_EVER, &error));
    assert_contains(error.text, "Address already in use");
    for (const char *const *address =
             WORDS("127.0.0.1", "127.0.0.1:65536", "::1", "name:0", "[]:0");
         *address; address++) {
        assert_null(server_open(loop, metrics, *address, FOR_EVER, &error));
        assert_contains(error.text, "--listen takes an IP address and a port");
    }
}

int main(void)
{
    signal(SIGPIPE, SIG_IGN);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(it_answers_get_and_head_of_metrics, stop),
        cmocka_unit_test_teardown(a_large_request_is_refused, stop),
        cmocka_unit_test_teardown(a_silent_or_trickling_client_is_cut_off, stop),
        cmocka_unit_test_teardown(idle_clients_cannot_keep_a_scraper_out, stop),
        cmocka_unit_test_teardown(a_bad_or_taken_address_is_named, stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
