/* The screen of `scopetop profile`: progress while the loader works, and then its pages. */
#pragma once

#include "profile/loader.h"
#include "tui/screen.h"

/* The screen only reads the loader. The caller steps it, and frees it after the screen. */
struct screen profile_screen_open(const struct profile_loader *loader);
void profile_screen_close(struct screen screen);
