/* Each refusal names its cause and its fix. */
#include <elf.h>
#include <errno.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "feed/live/fixture.h"
#include "runtime/process/permission.h"
#include "runtime/read/runtime.h"

enum {
    NOBODY = 65534
};

static const char *refusal_of(pid_t pid)
{
    watcher_open(&watcher, (struct live_options){.pid = pid, .once = true}, (struct workload){0});
    UNTIL(watcher.state == FEED_FAILED);
    return watcher.error.text;
}

/* No library gets its process refused: it is listed, with what is missing. */
static const char *problem_of_library(const char *path)
{
    standin_start(&job, "--library %s --stall-at 700", path);
    standin_await(&job, "stalled", 1);
    watcher_open(&watcher, (struct live_options){.pid = job.pid, .once = true},
                 (struct workload){0});
    UNTIL(watcher.state == FEED_DONE);
    assert_int_equal(source_number(0)->pid, job.pid);
    assert_non_null(source_number(0)->problem);
    return source_number(0)->problem;
}

/* The problem of a built library in which every `from` has become `to`. */
static const char *problem_of_altered(const char *name, const void *from, const void *to,
                                      size_t length)
{
    char path[PATH_MAX];
    struct buffer bytes = {0};
    standin_built_file(path, name);
    assert_true(process_read_file(&(struct process){.directory = -1}, path, &bytes));
    char *at = memmem(bytes.bytes, bytes.length, from, length);
    assert_non_null(at);
    for (; at; at = memmem(at, bytes.length - (size_t)(at - bytes.bytes), from, length))
        memcpy(at, to, length);

    char altered[] = "/tmp/scopetop-library-XXXXXX";
    const int file = mkstemp(altered);
    assert_int_equal(write(file, bytes.bytes, bytes.length), bytes.length);
    close(file);
    buffer_free(&bytes);
    const char *problem = problem_of_library(altered);
    unlink(altered);
    return problem;
}

TEST(no_such_process)
{
    assert_contains(refusal_of(INT32_MAX), "no such process: 2147483647");
}

TEST(not_the_runtime)
{
    const pid_t child = fork();
    if (child == 0)
        _exit(prctl(PR_SET_PDEATHSIG, SIGKILL) | pause());
    const char *refusal = refusal_of(child);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    assert_contains(refusal, "is not the runtime");
    assert_contains(refusal, "without -p");
}

TEST(no_debug_information)
{
    char path[PATH_MAX];
    standin_built_file(path, "stripped.so");
    assert_contains(problem_of_library(path), "no debug information; build the runtime with -g");
    assert_int_equal(source_number(0)->visibility, VISIBILITY_NONE);
}

TEST(a_compression_that_libdw_cannot_read)
{
    /* Only the label changes, so no libdw can read it, whether or not it knows zstd. */
    char path[PATH_MAX];
    struct buffer bytes = {0};
    standin_built_file(path, "simulator1.so");
    assert_true(process_read_file(&(struct process){.directory = -1}, path, &bytes));
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)bytes.bytes;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(bytes.bytes + header->e_shoff);
    const char *names = bytes.bytes + sections[header->e_shstrndx].sh_offset;
    Elf64_Chdr zlib = {0};
    for (size_t i = 0; i < header->e_shnum; i++)
        if (strcmp(names + sections[i].sh_name, ".debug_info") == 0)
            memcpy(&zlib, bytes.bytes + sections[i].sh_offset, sizeof zlib);
    buffer_free(&bytes);
    assert_int_equal(zlib.ch_type, ELFCOMPRESS_ZLIB);

    Elf64_Chdr zstd = zlib;
    zstd.ch_type = 2;
    const char *problem = problem_of_altered("simulator1.so", &zlib, &zstd, sizeof zlib);
    assert_contains(problem, "compressed with zstd");
    assert_contains(problem, "objcopy --decompress-debug-sections");
}

TEST(a_missing_member_is_named)
{
    assert_contains(problem_of_altered("simulator4.so", "current_buf_ptr", "current_buf_adr", 15),
                    "has no ScopeStatsBufferState.current_buf_ptr");
}

static void replace_mapped_library(const char *built_name)
{
    char built[PATH_MAX];
    char mapped[PATH_MAX];
    standin_built_file(built, built_name);
    snprintf(mapped, sizeof mapped, "%s/lib/a2a3/sim/tensormap_and_ringbuffer/" RUNTIME_LIBRARY,
             job.directory);
    assert_int_equal(unlink(mapped) | symlink(built, mapped), 0);
}

static void in_a_child(void (*check)(void))
{
    int status = 0;
    const pid_t child = fork();
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        check();
        _exit(0);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

/* Opening /proc/PID/map_files takes a capability that reading the process does not. */
static void keep_only_the_right_to_read(void)
{
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct sets[2];
    assert_int_equal(syscall(SYS_capget, &header, sets), 0);
    sets[0].effective &= ~(1U << CAP_SYS_ADMIN);
    sets[1].effective = 0;
    assert_int_equal(syscall(SYS_capset, &header, sets), 0);
}

static void check_replaced_library(void)
{
    keep_only_the_right_to_read();
    replace_mapped_library("simulator7.so");
    watch(2000);
    UNTIL(watcher.session->sources.count == 1);
    assert_contains(source_number(0)->problem, "replaced or removed after the process loaded it");
    watcher_close(&watcher);

    replace_mapped_library("simulator4.so");
    watch(2000);
    UNTIL(run_number(0)->records == 700);
}

TEST(a_replaced_library_is_never_taken_for_the_mapped_one)
{
    standin_start(&job, "--stall-at 700");
    standin_await(&job, "stalled", 1);
    in_a_child(check_replaced_library);
}

static void check_as_nobody(void)
{
    assert_int_equal(setgid(NOBODY) | setuid(NOBODY), 0);
    assert_contains(refusal_of(job.pid), "permission denied: it belongs to another user (uid 0)");
}

TEST(another_users_process)
{
    if (getuid() != 0)
        skip();
    standin_start(&job, "--stall-at 700");
    standin_await(&job, "stalled", 1);
    in_a_child(check_as_nobody);
}

static void check_without_the_call(void)
{
    struct sock_filter refuse[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog filter = {COUNT_OF(refuse), refuse};
    assert_int_equal(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    assert_int_equal(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), 0);
    watch(2000);
    UNTIL(run_number(0)->records == 700);
}

TEST(a_kernel_without_process_vm_readv_is_no_refusal)
{
    standin_start(&job, "--stall-at 700");
    standin_await(&job, "stalled", 1);
    in_a_child(check_without_the_call);
}

TEST(each_rule_of_the_kernel_has_its_own_fix)
{
    const struct credentials user = {{1000, 1000, 1000}, {100, 100, 100}, 0};
    const struct credentials queued = {{1000, 1000, 1000}, {100, 250, 100}, 0};
    const struct credentials other = {{1001, 1001, 1001}, {100, 100, 100}, 0};
    const struct credentials root = {{0}, {0}, 0};
    const struct credentials tracer = {{0}, {0}, 1 << CAP_SYS_PTRACE};
    const struct {
        struct permission_facts facts;
        const char *words;
    } cases[] = {
        {{user, other, .yama = 1}, "another user (uid 1001)"},
        {{user, queued, .yama = 1}, "another group (gid 250"},
        {{user, user, .yama = 1}, "ptrace_scope is 1"},
        {{user, user, .yama = 2}, "ptrace_scope is 2"},
        {{tracer, user, .yama = 3}, "ptrace_scope is 3"},
        {{root, user, .in_container = true}, "--cap-add SYS_PTRACE"},
        {{user, user, .in_container = true}, "--cap-add SYS_PTRACE"},
        {{user, user, .undumpable = true}, "privileges"},
        {{tracer, user, .yama = 1}, "security module"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        permission_explain(&cases[i].facts, &error);
        assert_contains(error.text, cases[i].words);
    }
}

TEST(the_platform_comes_from_the_nearest_folders)
{
    assert_string_equal(runtime_platform("/a5/sim/x/lib/a2a3/onboard/r/libhost_runtime.so"),
                        "a2a3");
    assert_null(runtime_platform("/home/a5/libhost_runtime.so"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        LIVE_TEST(no_such_process),
        LIVE_TEST(not_the_runtime),
        LIVE_TEST(no_debug_information),
        LIVE_TEST(a_compression_that_libdw_cannot_read),
        LIVE_TEST(a_missing_member_is_named),
        LIVE_TEST(a_replaced_library_is_never_taken_for_the_mapped_one),
        LIVE_TEST(another_users_process),
        LIVE_TEST(a_kernel_without_process_vm_readv_is_no_refusal),
        LIVE_TEST(each_rule_of_the_kernel_has_its_own_fix),
        LIVE_TEST(the_platform_comes_from_the_nearest_folders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
