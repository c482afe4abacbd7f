/* -H, against a real OpenSSH server on loopback, and against scripts that stand in for ssh. */
#include <netinet/in.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "capture/tape.h"
#include "model/diagnosis/verdict_rules.h"

#define SSHD "/usr/sbin/sshd"
#define THROUGH_SSHD "--ssh 'ssh -F ssh_config' --remote-path \"$PWD/remote; scopetop\" "

static int free_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    const int fd = socket(AF_INET, SOCK_STREAM, 0);
    assert_return_code(bind(fd, (struct sockaddr *)&address, length), 0);
    assert_return_code(getsockname(fd, (struct sockaddr *)&address, &length), 0);
    close(fd);
    return ntohs(address.sin_port);
}

static void need(bool is_there, const char *what)
{
    if (!is_there && getenv("CI"))
        fail_msg("this test needs %s", what);
    if (!is_there)
        skip();
}

/* With its own keys and configuration. Every host name leads to it. */
static void start_sshd(void)
{
    need(shell_run("test -x " SSHD " && command -v ssh >/dev/null") == 0, "OpenSSH");
    const int port = free_port();
    assert_int_equal(
        shell_run(
            "ssh-keygen -q -t ed25519 -N '' -f host_key && "
            "ssh-keygen -q -t ed25519 -N '' -f user_key && "
            "echo \"test $(cat host_key.pub)\" >known_hosts && "
            "printf '%%s\\n' 'ListenAddress 127.0.0.1:%d' \"HostKey $PWD/host_key\" "
            "\"AuthorizedKeysFile $PWD/user_key.pub\" 'PidFile none' 'StrictModes no' "
            "'PasswordAuthentication no' 'PermitUserRC no' \"SetEnv HOME=$PWD\" >sshd_config && "
            "printf '%%s\\n' 'HostName 127.0.0.1' 'Port %d' 'HostKeyAlias test' "
            "\"UserKnownHostsFile $PWD/known_hosts\" \"IdentityFile $PWD/user_key\" "
            "'IdentitiesOnly yes' 'IdentityAgent none' >ssh_config",
            port, port),
        0);
    /* Run by root, sshd insists on the empty folder that its service would have made. */
    shell_start("test $(id -u) != 0 || mkdir -p /run/sshd; "
                "exec " SSHD " -D -e -f $PWD/sshd_config 2>sshd.log");
    AWAIT(shell_file_has("sshd.log", "Server listening"));
    need(shell_run("ssh -F ssh_config -oBatchMode=yes test true") == 0, "a user who may log in");
}

/* The remote scopetop reads our job only. It leaves the id of the server's process for it. */
static struct shell start_remote_job(void)
{
    const struct shell job = shell_start("exec $STANDIN --stall-at 700 --hold-end --hold >job");
    AWAIT(shell_file_has("job", "stalled"));
    assert_int_equal(shell_run("printf '%%s\\n' '#!/bin/sh' \"echo \\$PPID >$PWD/session\" "
                               "'echo Welcome from a login script' "
                               "\"exec $SCOPETOP \\\"\\$@\\\" -p %d\" >'remote; scopetop' && "
                               "chmod +x 'remote; scopetop'",
                               job.pid),
                     0);
    return job;
}

static void stop(struct shell recorder)
{
    kill(recorder.pid, SIGTERM);
    assert_int_equal(shell_wait(recorder), 0);
}

TEST(a_dropped_connection_is_marked_and_resumed_without_repeats)
{
    start_sshd();
    const struct shell job = start_remote_job();
    const struct shell recorder =
        shell_start("exec $SCOPETOP record -o a.cap " THROUGH_SSHD "-H node1 2>err");
    AWAIT(tape_count_records(tape_replay("a.cap")) == 700);
    assert_string_equal(tape_run(tape_replay("a.cap"), 0)->source->info.host, "node1");

    assert_int_equal(shell_run("mv user_key.pub away && kill -KILL $(cat session)"), 0);
    AWAIT(tape_replay("a.cap")->sources.items[0]->info.visibility == VISIBILITY_NONE);
    assert_true(tape_run(tape_replay("a.cap"), 0)->source->gone);
    AWAIT(shell_file_has("err", "Permission denied"));
    shell_send_line(job);
    AWAIT(shell_file_has("job", "collected"));

    assert_int_equal(shell_run("mv away user_key.pub"), 0);
    AWAIT(tape_count_records(tape_replay("a.cap")) >= 2000);
    shell_send_line(job);
    AWAIT(verdict_kind_of(tape_run(tape_replay("a.cap"), 0)) == VERDICT_FINISHED);
    stop(recorder);

    const struct session *const session = tape_replay("a.cap");
    assert_int_equal(session->runs_begun, 1);
    assert_int_equal(tape_count_records(session), 2000);
    assert_int_equal(session->sources.items[0]->info.visibility, VISIBILITY_FULL);
    assert_false(tape_has_warning(session, "damaged"));
}

TEST(report_keeps_hosts_apart_and_ends)
{
    start_sshd();
    const struct shell job = start_remote_job();
    assert_int_equal(
        shell_run("$SCOPETOP report --json --stall-after 200ms " THROUGH_SSHD "-H a,b,a >out"), 1);
    assert_file_has("out", label_of("\"a pid %d ", job.pid).text);
    assert_file_has("out", label_of("\"b pid %d ", job.pid).text);
    assert_int_equal(shell_run("test $(grep -c '\"kind\": \"no-progress' out) = 2"), 0);

    assert_int_equal(
        shell_run(
            "$SCOPETOP report --ssh 'ssh -F ssh_config' --remote-path ./absent -H a 2>err >out"),
        2);
    assert_file_has("err", "--remote-path");
}

/* An ssh whose hosts behave as they are named. */
static void write_fake_ssh(void)
{
    static const char SCRIPT[] = "printf '%s\\n' \"$@\" >>arguments\n"
                                 "while [ \"$1\" != -- ]; do shift; done\n"
                                 "case $2 in\n"
                                 "slow) head -c 40 remote.cap; exec sleep 600 ;;\n"
                                 "down) echo 'No route to host' >&2; exit 255 ;;\n"
                                 "noisy) exec yes ;;\n"
                                 "*) cat remote.cap ;;\n"
                                 "esac\n";
    scratch_write("fake", SCRIPT, strlen(SCRIPT));
    struct capture_writer *const writer = tape_open("remote.cap", 0);
    tape_begin_run(capture_writer_sink(writer), 1, 1, 0);
    tape_send_records(capture_writer_sink(writer), (struct stretch){1, 1, 0, 50, 50, 0});
    tape_end_run(capture_writer_sink(writer), 1, 1, 0);
    tape_close(writer);
}

TEST(a_slow_or_broken_host_blocks_no_other)
{
    write_fake_ssh();
    const struct shell recorder =
        shell_start("exec $SCOPETOP record -o a.cap --ssh 'sh fake' -H slow,down,noisy,good 2>err");
    AWAIT(tape_count_records(tape_replay("a.cap")) == 50);
    AWAIT(shell_file_has("err", "down: No route to host; retrying"));
    AWAIT(shell_file_has("err", "noisy: what it sends is not a capture"));
    AWAIT(shell_run("test $(grep -c '^good$' arguments) -ge 2") == 0);
    stop(recorder);
    assert_int_equal(tape_count_records(tape_replay("a.cap")), 50);
}

TEST(report_gives_what_it_could_read_and_fails)
{
    write_fake_ssh();
    assert_int_equal(shell_run("$SCOPETOP report --ssh 'sh fake' -H down,good >out 2>err"), 2);
    assert_file_has("out", "good pid 1");
    assert_file_has("err", "nothing could be read from down");
}

TEST(a_host_name_is_never_an_option_or_a_command)
{
    write_fake_ssh();
    const char *const names[] = {"-oProxyCommand=x",
                                 "good,-v",
                                 "a;b",
                                 "$(a)",
                                 "`a`",
                                 "a b",
                                 "u@-v",
                                 "a,,b",
                                 "a\nb",
                                 "a|b",
                                 "a\"b"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_int_equal(shell_run("$SCOPETOP report --ssh 'sh fake' -H '%s' 2>err", names[i]), 2);
        assert_file_has("err", "host name");
        assert_int_not_equal(access("arguments", F_OK), 0);
    }
    assert_int_equal(shell_run("$SCOPETOP report --ssh 'sh fake' -H me@node-1.lab >out"), 0);
    assert_file_has("arguments", "\n--\nme@node-1.lab\nscopetop record -o - --once");
}

/* Each "host" reads some ranks. The script learns which from the name that ssh was given. */
TEST(a_job_on_two_hosts_is_judged_whatever_their_clocks_say)
{
    start_sshd();
    need(shell_run("command -v faketime >/dev/null") == 0, "faketime");
    /* A program built with ASan hangs under faketime. */
    if (shell_run("grep -q __asan_init $SCOPETOP") == 0)
        skip();
#define RANK "WORLD_SIZE=3 MASTER_ADDR=node1 MASTER_PORT=29500 $STANDIN "
    const struct shell first =
        shell_start("mkdir a; sleep 1000 | RANK=0 " RANK "--directory a --stall-at 700 >job0");
    const struct shell second =
        shell_start("mkdir b c; sleep 1000 | RANK=1 " RANK "--directory b --wait >job1 & "
                    "sleep 1000 | RANK=2 " RANK "--directory c --stall-at 700 >job2");
    AWAIT(shell_file_has("job0", "stalled") && shell_file_has("job1", "ready") &&
          shell_file_has("job2", "stalled"));
    assert_int_equal(
        shell_run("printf '%%s\\n' '#!/bin/sh' "
                  "\"test \\$NODE = node1 && exec $SCOPETOP \\\"\\$@\\\" -p %d\" "
                  "'export DONT_FAKE_MONOTONIC=1' "
                  "\"exec faketime -f -3h $SCOPETOP \\\"\\$@\\\" -p %d\" >remote && "
                  "printf '%%s\\n' '#!/bin/sh' 'exec ssh -F ssh_config $1 $2 $3 $4 \"NODE=$4 $5\"' "
                  ">to_node && "
                  "chmod +x remote to_node",
                  first.pid, second.pid),
        0);
    assert_int_equal(shell_run("$SCOPETOP report --stall-after 300ms --ssh ./to_node "
                               "--remote-path $PWD/remote -H node1,node2 >out"),
                     1);
    assert_file_has("out", "STALLED  rank 1 (device 0) on node2 never began run 1; ranks 0 and 2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(a_dropped_connection_is_marked_and_resumed_without_repeats),
        SHELL_TEST(report_keeps_hosts_apart_and_ends),
        SHELL_TEST(a_slow_or_broken_host_blocks_no_other),
        SHELL_TEST(report_gives_what_it_could_read_and_fails),
        SHELL_TEST(a_host_name_is_never_an_option_or_a_command),
        SHELL_TEST(a_job_on_two_hosts_is_judged_whatever_their_clocks_say),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
