/* A decoder turns the bytes of one format into events. It does no I/O, and takes any split. */
#pragma once

#include "model/event/event.h"

struct decoder_origin {
    const char *path;   /* for messages; "-" is standard input */
    const char *source; /* names the source, if the format itself doesn't */
    int64_t rank;       /* from the path, or UNKNOWN */
    uint64_t instance;  /* tells this reading from others of the same source */
    bool growing;       /* it is being written now, so events get the present time */
};

struct decoder_ops {
    /* Does a file that starts with these bytes have this format? */
    bool (*recognise)(const char *bytes, size_t length);
    /* Copies what it needs of `origin`. */
    void *(*open)(const struct decoder_origin *origin, struct sink sink);
    /* Sends every event that is whole, and keeps the remainder. */
    bool (*take)(void *self, const char *bytes, size_t length, struct error *error);
    /* The input is over. */
    bool (*finish)(void *self, struct error *error);
    void (*close)(void *self);
};

/* A capture may hold several records in a byte: a step that must be short gives it this much. */
enum {
    CAPTURE_SLICE = 4096
};

extern const struct decoder_ops CAPTURE_DECODER;
extern const struct decoder_ops JSONL_DECODER;
extern const struct decoder_ops LOG_DECODER;
