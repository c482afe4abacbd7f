#include "tui/view/diagnosis_text.h"

enum {
    MOST_LOG_LINES = 200
};

void diagnosis_add_list(struct document *text, const char *title, const string_list *list)
{
    if (list->count > 0 && title)
        document_heading(text, title);
    ARRAY_EACH (item, list)
        document_item(text, STYLE_DIM, "•", 2, "%s", *item);
}

void diagnosis_add_steps(struct document *text, const string_list *steps)
{
    for (size_t i = 0; i < steps->count; i++)
        document_item(text, STYLE_DIM, label_of("%zu.", i + 1).text, 3, "%s", steps->items[i]);
}

void diagnosis_add_log(struct document *text, const struct snapshot *snapshot)
{
    struct log_cursor at = {0};
    const struct log_entry *entry = snapshot_next_entry(snapshot, &at);
    if (entry)
        document_heading(text, "In the log");
    for (int shown = 0; entry && shown < MOST_LOG_LINES; shown++) {
        const int64_t line = entry->fields[FIELD_LINE];
        document_item(text, STYLE_DIM, figure_known(line) ? format_exact(line).text : "", 8, "%s",
                      entry->text);
        entry = snapshot_next_entry(snapshot, &at);
    }
}
