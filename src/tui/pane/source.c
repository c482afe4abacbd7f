/* What is being watched, and how it is set up: the facts that a bug report starts with. */
#include "tui/pane/pane.h"
#include "tui/widget/document.h"

enum {
    LABEL_WIDTH = 10
};

/* Nothing, if it is not known. */
static void add_fact(struct document *text, const char *label, const char *fact)
{
    if (fact && *fact)
        document_item(text, STYLE_DIM, label, LABEL_WIDTH, "%s", fact);
}

static void add_figure(struct buffer *line, const char *name, int64_t figure)
{
    if (figure_known(figure))
        buffer_format(line, "%s%s %lld", line->length > 0 ? ", " : "", name, (long long)figure);
}

static void add_process(struct document *text, const struct source_info *info)
{
    struct buffer line = {0};
    add_figure(&line, "pid", info->pid);
    add_figure(&line, "device", info->device);
    add_figure(&line, "rank", info->rank);
    add_figure(&line, "started by pid", info->launcher);
    if (info->platform)
        buffer_format(&line, "%s%s", line.length > 0 ? ", on " : "", info->platform);
    add_fact(text, "process", buffer_text(&line));
    add_fact(text, "host", info->host);
    buffer_free(&line);
}

static void add_sizes(struct document *text, const struct snapshot *snapshot)
{
    const struct capacities *const sizes = &snapshot->run->capacities;
    const int rings = snapshot_ring_count(snapshot);
    struct buffer line = {0};
    for (int index = 0; index < RING_RESOURCES; index++) {
        const enum resource resource = (enum resource)index;
        if (rings == 0 || !figure_known(capacity_of(sizes, (struct pool){resource, 0})))
            continue;
        buffer_format(&line, "%s%s", line.length > 0 ? "; " : "", resource_label(resource));
        for (int ring = 0; ring < rings; ring++) {
            const int64_t size = capacity_of(sizes, (struct pool){resource, ring});
            buffer_format(&line, " %s", resource_format_short(resource, size).text);
        }
    }
    add_fact(text, "rings", buffer_text(&line));
    buffer_free(&line);
}

static void add_timeouts(struct document *text, const struct run_status *status)
{
    struct buffer line = {0};
    if (status->stall_timeout > 0)
        buffer_format(&line, "%s with no task completing",
                      format_duration(status->stall_timeout).text);
    if (status->run_timeout > 0)
        buffer_format(&line, "%s%s for a whole run", line.length > 0 ? "; " : "",
                      format_duration(status->run_timeout).text);
    add_fact(text, "timeouts", buffer_text(&line));
    buffer_free(&line);
}

static void *open_pane(struct ui_state *ui, const struct frame_data *frame, struct canvas canvas,
                       struct pane_rows *rows)
{
    const struct source *const source = frame->source;
    const struct run *const run = frame->run;
    const struct source *const log =
        session_find_source(ui->session, run && run->log ? run->log : source->logged.log);
    struct document text = {0};
    if (source->info.kind == SOURCE_PROCESS && !source->only_logged)
        add_fact(&text, "command", source->info.name);
    add_process(&text, &source->info);
    add_fact(&text, "runtime", source->info.build);
    add_fact(&text, "variables", source->info.settings);
    if (run) {
        add_sizes(&text, frame->levels);
        add_timeouts(&text, &run->status);
        add_fact(&text, "file", run->info.path);
    }
    add_fact(&text, "log",
             log                               ? log->label
             : source->info.kind == SOURCE_LOG ? source->label
                                               : NULL);
    const int height = document_height(&text, canvas_inset(canvas, 1, 0));
    *rows =
        (struct pane_rows){.least = int_min(height, 1), .all = height, .priority = PRIORITY_SPARE};
    return memory_copy(&text, sizeof text);
}

static void draw(void *data, struct canvas title, struct canvas body)
{
    pane_draw_title(title, "source", NULL, "");
    document_draw_start(data, canvas_inset(body, 1, 0));
}

static void close_pane(void *data)
{
    document_free(data);
    free(data);
}

const struct pane SOURCE_PANE = {open_pane, draw, close_pane};
