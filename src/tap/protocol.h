/*
 * The messages between the recorder and the tap, sent over a SOCK_SEQPACKET socket in the abstract
 * namespace. The recorder listens and the tap connects: a job never opens a listening socket.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

/* Its value is the socket's name, "PID.TOKEN", where PID is the recorder's process id. */
#define TAP_VARIABLE "SCOPETOP_TAP"
#define TAP_FILE "libscopetop-tap.so"

enum {
    TAP_COPY_LIMIT = 64 << 10,
    TAP_NAME_LIMIT = 64
};

struct tap_request {
    uint64_t address;
    uint32_t length; /* at most TAP_COPY_LIMIT */
    uint32_t serial;
};

/* A reply is the request's serial, then the bytes. The serial alone means that the copy failed. */

/* `name` is shorter than TAP_NAME_LIMIT. Returns the length of the address. */
static inline socklen_t tap_address(struct sockaddr_un *address, const char *name)
{
    static const char PREFIX[] = "\0scopetop-tap.";
    const size_t length = strlen(name);
    address->sun_family = AF_UNIX;
    memcpy(address->sun_path, PREFIX, sizeof PREFIX - 1);
    memcpy(address->sun_path + sizeof PREFIX - 1, name, length + 1);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + sizeof PREFIX - 1 + length);
}

/* A pid of 0 if `fd` is not a connected socket. */
static inline struct ucred tap_peer(int fd)
{
    struct ucred peer = {0};
    socklen_t length = sizeof peer;
    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 ? peer : (struct ucred){0};
}
