#include "runtime/process/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"

enum {
    FLAG_FORKED_WITHOUT_EXEC = 0x40, /* PF_FORKNOEXEC */
    DESCRIPTION_LIMIT = 120,
};

static const char *skip_words(const char *text, int count)
{
    for (; count > 0; count--) {
        text += strcspn(text, " \n");
        text += strspn(text, " ");
    }
    return text;
}

bool process_status_of(pid_t pid, struct process_status *status)
{
    char text[1024];
    snprintf(text, sizeof text, "/proc/%d/stat", (int)pid);
    const int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';

    /* The command may hold any character. Fields are numbered as in proc(5); the state is 3. */
    const char *command = strchr(text, '(');
    const char *after = strrchr(text, ')');
    if (!command || !after || after < command || after[1] != ' ')
        return false;
    const char *state = after + 2;
    *status = (struct process_status){
        .parent = (pid_t)strtol(skip_words(state, 4 - 3), NULL, 10),
        .forked = strtoull(skip_words(state, 9 - 3), NULL, 10) & FLAG_FORKED_WITHOUT_EXEC,
        .started = strtoull(skip_words(state, 22 - 3), NULL, 10),
        .size = strtoull(skip_words(state, 23 - 3), NULL, 10),
        .stopped = *state == 'T' || *state == 't',
    };
    snprintf(status->command, sizeof status->command, "%.*s", (int)(after - command - 1),
             command + 1);
    return true;
}

int64_t process_start_time(const struct process_status *status)
{
    const int64_t started = (int64_t)status->started * (SECOND / sysconf(_SC_CLK_TCK));
    const int64_t now = clock_now(); /* first, so that a delay can only make the answer earlier */
    return now - (clock_read(CLOCK_BOOTTIME) - started);
}

bool process_open(struct process *process, pid_t pid)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d", (int)pid);
    *process = (struct process){pid, open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC), -1};
    return process->directory >= 0;
}

bool process_exists(const struct process *process)
{
    return faccessat(process->directory, "stat", F_OK, 0) == 0;
}

void process_close(struct process *process)
{
    if (process->directory >= 0)
        close(process->directory);
    if (process->memory >= 0)
        close(process->memory);
    process->directory = process->memory = -1;
}

static bool is_whole(ssize_t done, size_t length)
{
    if (done >= 0 && (size_t)done != length)
        errno = EFAULT;
    return done >= 0 && (size_t)done == length;
}

bool process_read(struct process *process, uint64_t address, void *out, size_t length)
{
    if (process->memory < 0) {
        const struct iovec local = {out, length};
        // NOLINTNEXTLINE(performance-no-int-to-ptr): an address in the other process
        const struct iovec far = {(void *)address, length};
        const ssize_t done = process_vm_readv(process->pid, &local, 1, &far, 1, 0);
        /* A kernel may lack the call, and a container's filter may forbid it. */
        if (done >= 0 || (errno != ENOSYS && errno != EPERM))
            return is_whole(done, length);
        process->memory = openat(process->directory, "mem", O_RDONLY | O_CLOEXEC);
        if (process->memory < 0)
            return false;
    }
    return is_whole(pread(process->memory, out, length, (off_t)address), length);
}

bool process_read_file(const struct process *process, const char *name, struct buffer *text)
{
    buffer_clear(text);
    const int file = openat(process->directory, name, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    char bytes[16384];
    ssize_t length = 0;
    while ((length = read(file, bytes, sizeof bytes)) > 0)
        buffer_add(text, bytes, (size_t)length);
    const int cause = errno;
    close(file);
    errno = cause;
    return length == 0;
}

const char *process_status_value(const char *status, const char *key)
{
    char label[32];
    snprintf(label, sizeof label, "\n%s:", key);
    const char *line = strstr(status, label);
    if (!line)
        return "";
    line += strlen(label);
    return line + strspn(line, " \t");
}

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash && slash[1] ? slash + 1 : path;
}

char *process_describe(const struct process *process, const struct process_status *status)
{
    struct buffer words = {0};
    struct buffer line = {0};
    process_read_file(process, "cmdline", &words);
    for (size_t at = 0; at < words.length && line.length < DESCRIPTION_LIMIT;
         at += strlen(words.bytes + at) + 1)
        buffer_format(&line, "%s%.*s", at ? " " : "", DESCRIPTION_LIMIT,
                      last_part(words.bytes + at));
    if (line.length == 0)
        buffer_add_text(&line, status->command);
    buffer_free(&words);
    return buffer_release(&line);
}

char *process_variables(const struct process *process, const char *prefix)
{
    struct buffer all = {0};
    struct buffer chosen = {0};
    process_read_file(process, "environ", &all);
    for (size_t at = 0; at < all.length; at += strlen(all.bytes + at) + 1)
        if (text_starts_with(all.bytes + at, prefix))
            buffer_format(&chosen, "%s%.200s", chosen.length ? " " : "", all.bytes + at);
    buffer_free(&all);
    return chosen.length ? buffer_release(&chosen) : NULL;
}

/* "start-end permissions offset device inode   path" */
static struct mapping parse_mapping(char *line)
{
    static const char deleted[] = " (deleted)";
    struct mapping mapping = {.deleted = text_ends_with(line, deleted)};
    if (mapping.deleted)
        line[strlen(line) - strlen(deleted)] = '\0';
    char *after = line;
    mapping.start = strtoull(line, &after, 16);
    mapping.end = strtoull(after + (*after == '-'), NULL, 16);
    mapping.private_data = text_starts_with(skip_words(line, 1), "rw-p");
    mapping.offset = strtoull(skip_words(line, 2), NULL, 16);
    mapping.inode = strtoull(skip_words(line, 4), NULL, 10);
    mapping.path = skip_words(line, 5);
    return mapping;
}

bool process_read_mappings(const struct process *process, struct mappings *mappings)
{
    mappings->list.count = 0;
    if (!process_read_file(process, "maps", &mappings->text))
        return false;
    for (char *rest = mappings->text.bytes; rest && *rest;)
        ARRAY_PUSH(&mappings->list, parse_mapping(strsep(&rest, "\n")));
    return true;
}

void mappings_free(struct mappings *mappings)
{
    ARRAY_FREE(&mappings->list);
    buffer_free(&mappings->text);
}

bool mapping_starts_library(const struct mapping *mapping, const char *stem)
{
    return mapping->offset == 0 && text_starts_with(last_part(mapping->path), stem);
}
