/* One ssh process that runs the recorder on a host. */
#pragma once

#include <sys/types.h>

#include "base/buffer.h"
#include "feed/ssh/ssh.h"

struct ssh_client {
    pid_t pid; /* 0 when there is none */
    int output;
    int errors;
    bool exited;
    int status; /* then: its exit status, or -1 after a signal */
    struct buffer last_words;
};

/* Allows only what no option parser and no shell gives a meaning to. */
bool ssh_check_host(const char *host, struct error *error);

bool ssh_client_start(struct ssh_client *client, const struct ssh_options *options,
                      const char *host, struct error *error);

/* Reads its standard error, and sees whether it has exited. Never waits. */
void ssh_client_check(struct ssh_client *client);

/* Why it ended, and the fix if one is known. */
void ssh_client_explain(const struct ssh_client *client, struct error *cause);

/* Harmless when there is none. */
void ssh_client_stop(struct ssh_client *client);
