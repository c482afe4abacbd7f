/* A run's charts, as SVG that needs no script. The script adds hovering and enlarging. */
#pragma once

#include "base/buffer.h"
#include "model/diagnosis/verdict.h"

/* One for each pool that a record sampled, with at most `column_limit` columns. */
void charts_add(struct buffer *page, const struct snapshot *snapshot, const struct verdict *verdict,
                size_t column_limit);
