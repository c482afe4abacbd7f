/* Saves a session that is being watched as a capture, while the screen and the feeds go on. */
#pragma once

#include "model/run/session.h"

struct event_base;
struct saver;

/* Never replaces a file. */
bool capture_save_session(const struct session *session, const char *path, struct error *error);

/* `failure` is NULL if the capture was written. */
typedef void saver_callback(void *context, const char *path, const char *failure);

struct saver *saver_new(struct event_base *events, saver_callback *on_done, void *context);

/* Begins to save the session as it is now. One save goes on at a time. */
bool saver_start(struct saver *saver, const struct session *session, const char *path,
                 struct error *error);

/* Waits for a save that is under way, and calls back for it. */
void saver_free(struct saver *saver);
