/* Small pieces of the page. Text from outside enters the page only through these. */
#pragma once

#include "base/buffer.h"
#include "model/diagnosis/verdict.h"

/* Escaped for an element's content and for a quoted attribute. */
void markup_text(struct buffer *page, const char *text);

/* `opening` is a tag with any attributes, such as "td class=number". */
void markup_element(struct buffer *page, const char *opening, const char *text);

/* A heading and a list; nothing when the list is empty. */
void markup_list(struct buffer *page, const char *heading, const string_list *items);

void markup_use_bar(struct buffer *page, const struct run *run, struct pool pool, double percent);
void markup_badge(struct buffer *page, enum verdict_kind kind);

/* "run 14", or its folder: "d13". */
void markup_run_in_source(struct buffer *page, const struct run *run);

/* "pid 15290 dev 0, run 14"; the second part only if the source has several runs. */
void markup_run_name(struct buffer *page, const struct run *run);

/* A dep pool is reclaimed only when it runs short, so in a good run a full one means nothing. */
static inline bool fills_by_design(const struct run *run, struct pool pool)
{
    return pool.resource == RESOURCE_DEP_POOL && !run->failed;
}

/* The style sheet's classes for how worrying something is. */
const char *markup_use_class(const struct run *run, struct pool pool, double percent);
const char *markup_verdict_class(enum verdict_kind kind);
