/* The screen of `scopetop profile`: progress while the loader works, and then its pages. */
#pragma once

#include "profile/loader.h"
#include "tui/screen.h"

/* It only looks at the loader, which someone else steps, and which must outlive it. */
struct screen profile_screen_open(const struct profile_loader *loader);
void profile_screen_close(struct screen screen);
