/* What the words, figures and marks on the screen mean. */
#pragma once

#include "tui/widget/document.h"

void guide_describe(struct document *text);
