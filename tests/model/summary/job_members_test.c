/* Which processes make a job. */
#include <string.h>

#include "model/intake/intake.h"
#include "model/summary/job_members.h"
#include "support/testing.h"

struct process {
    const char *host;
    const char *command;
    int64_t pid;
    int64_t launcher;
    int64_t device;
    int64_t rank;
    const char *job_id;
    const char *job_folder;
};

/* `expected` lists the pids of each job's members: "1 2|3 4". */
static void check_jobs(const char *expected, const struct process *processes, size_t count)
{
    struct session *const session = session_new(SETTINGS_DEFAULT);
    for (size_t i = 0; i < count; i++) {
        struct source_info info = source_info_new(SOURCE_PROCESS, processes[i].command);
        info.host = processes[i].host;
        info.pid = processes[i].pid;
        info.launcher = processes[i].launcher;
        info.device = processes[i].device;
        info.rank = processes[i].rank;
        info.job_id = processes[i].job_id;
        info.job_folder = processes[i].job_folder;
        const struct feed_event seen = {EVENT_SOURCE_SEEN, i + 1, .source_info = &info};
        assert_true(session_take(session, &seen, &(struct error){""}));
    }
    job_members_list jobs = job_members_of(session);
    struct buffer found = {0};
    ARRAY_EACH (job, &jobs)
        ARRAY_EACH (member, &job->members)
            buffer_format(&found, "%s%d",
                          member > job->members.items ? " "
                          : job > jobs.items          ? "|"
                                                      : "",
                          (int)member->source->info.pid);
    assert_string_equal(buffer_text(&found), expected);
    buffer_free(&found);
    job_members_list_free(&jobs);
    session_free(session);
}

#define assert_jobs(expected, ...)                                                                 \
    check_jobs(expected, (struct process[]){__VA_ARGS__},                                          \
               COUNT_OF(((struct process[]){__VA_ARGS__})))

#define FORKED(host, pid, parent, device)                                                          \
    {                                                                                              \
        host, "python a.py", pid, parent, device, UNKNOWN, NULL, NULL                              \
    }
#define RANKED(host, command, pid, rank, id)                                                       \
    {                                                                                              \
        host, command, pid, 9, 0, rank, id, NULL                                                   \
    }
#define PREFIXED(pid, rank, folder)                                                                \
    {                                                                                              \
        NULL, "python a.py", pid, UNKNOWN, pid, rank, NULL, folder                                 \
    }

TEST(children_of_different_parents_are_different_jobs)
{
    assert_jobs("1 3|2 4", FORKED(NULL, 1, 100, 0), FORKED(NULL, 2, 200, 2),
                FORKED(NULL, 3, 100, 1), FORKED(NULL, 4, 200, 3));
}

TEST(processes_that_stand_alone_are_no_job_but_one_with_two_devices_is)
{
    assert_jobs("", FORKED(NULL, 1, UNKNOWN, 0), FORKED(NULL, 2, UNKNOWN, 1));
    assert_jobs("", FORKED(NULL, 1, UNKNOWN, 0), FORKED(NULL, 1, UNKNOWN, 0));
    assert_jobs("1 1", FORKED(NULL, 1, UNKNOWN, 0), FORKED(NULL, 1, UNKNOWN, 1));
}

TEST(a_device_that_repeats_begins_the_launchers_next_job)
{
    assert_jobs("1 2|3 4", FORKED(NULL, 1, 100, 0), FORKED(NULL, 2, 100, 1),
                FORKED(NULL, 3, 100, 0), FORKED(NULL, 4, 100, 1));
}

TEST(an_output_prefix_ties_processes_that_have_nothing_else)
{
    assert_jobs("3 1|2 4", PREFIXED(1, 1, "/a/"), PREFIXED(2, 0, "/b/"), PREFIXED(3, 0, "/a/"),
                PREFIXED(4, 1, "/b/"));
}

TEST(hosts_are_merged_only_where_that_is_unambiguous)
{
    assert_jobs("1 2", RANKED("a", "x", 1, 0, "a:29500"), RANKED("b", "y", 2, 1, "a:29500"));
    assert_jobs("", RANKED("a", "x", 1, 0, "a:29500"), RANKED("b", "x", 2, 1, "b:29500"));
    assert_jobs("1 2", RANKED("a", "x --node 0", 1, 0, NULL),
                RANKED("b", "x --node 1", 2, 1, NULL));
    assert_jobs("", RANKED("a", "x", 1, 0, NULL), RANKED("b", "y", 2, 1, NULL));
    assert_jobs("", RANKED("a", "x", 1, 0, NULL), RANKED("b", "x", 2, 1, NULL),
                RANKED("c", "x", 3, 1, NULL));
    assert_jobs("1 2|3 4", FORKED("a", 1, 100, 0), FORKED("a", 2, 100, 1), FORKED("b", 3, 100, 0),
                FORKED("b", 4, 100, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(children_of_different_parents_are_different_jobs),
        cmocka_unit_test(processes_that_stand_alone_are_no_job_but_one_with_two_devices_is),
        cmocka_unit_test(a_device_that_repeats_begins_the_launchers_next_job),
        cmocka_unit_test(an_output_prefix_ties_processes_that_have_nothing_else),
        cmocka_unit_test(hosts_are_merged_only_where_that_is_unambiguous),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
