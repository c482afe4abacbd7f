/* Small pieces of the page. Text from outside enters the page only through these. */
#pragma once

#include "base/buffer.h"
#include "model/summary/run_report.h"

/* Escaped for an element's content and for a quoted attribute. */
void markup_text(struct buffer *page, const char *text);

/* `opening` is a tag with any attributes, such as "td class=number". */
void markup_element(struct buffer *page, const char *opening, const char *text);

/* A line of a verdict's card; nothing when `text` is NULL. */
void markup_row(struct buffer *page, const char *name, const char *text);

/* A heading and a list; nothing when the list is empty. */
void markup_list(struct buffer *page, const char *heading, const string_list *items);

/* A heading, the settings to paste and their reasons; nothing unless other sizes would help. */
void markup_sizes(struct buffer *page, const char *heading, const struct sizing *sizing);

void markup_site(struct buffer *page, const struct run *run, uint16_t site);
void markup_use_bar(struct buffer *page, const char *tone, double percent);
void markup_peak_bar(struct buffer *page, const struct run_summary *summary);
struct label markup_peak_name(const struct run_summary *summary);

/* Tones: the style sheet's classes for how worrying something is. */
const char *markup_verdict_class(enum verdict_kind kind);
const char *markup_use_class(const struct run_summary *summary, struct pool pool, double percent);
const char *markup_pool_class(const struct run_report *report, const struct gauge *gauge);
