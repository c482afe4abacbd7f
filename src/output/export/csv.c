/* A row for each record: where it is, its levels and capacities, then its raw counters. */
#include "output/export/fields.h"
#include "output/export/format.h"
#include "output/output_file.h"

static const char HEADINGS[] =
    "source,run,time,record,site,phase,depth,ring,"
    "task_window,heap,dep_pool,tensormap,"
    "task_window_capacity,heap_capacity,dep_pool_capacity,tensormap_capacity,"
    "task_window_start,task_window_end,heap_start,heap_end,dep_pool_start,dep_pool_end\n";

struct csv {
    struct output_file output;
    struct buffer rows;
    struct buffer first_cells; /* the same for a whole batch */
    bool has_headings;
};

static void *csv_open(const struct export_request *request, const struct session *session,
                      struct error *error)
{
    (void)session;
    struct csv *const csv = memory_new(1, sizeof *csv);
    if (output_file_open(&csv->output, request->path, error))
        return csv;
    free(csv);
    return NULL;
}

static void *csv_begin(void *self, const struct run *run)
{
    struct csv *const csv = self;
    (void)run;
    if (!csv->has_headings)
        fputs(HEADINGS, csv->output.stream);
    csv->has_headings = true;
    return NULL;
}

static void add_figures(struct buffer *row, const struct record *record,
                        const struct capacities *capacities)
{
    field_add_number(row, record->flags & RECORD_END ? ",end," : ",begin,", record->depth);
    field_add_number(row, ",", record->ring);
    for (enum resource resource = 0; resource <= RESOURCE_TENSORMAP; resource++)
        field_add_figure(row, ",", record_level(record, capacities, resource), "");
    for (enum resource resource = 0; resource <= RESOURCE_TENSORMAP; resource++)
        field_add_figure(row, ",", capacity_of(capacities, (struct pool){resource, record->ring}),
                         "");
    for (enum resource resource = 0; resource < RESOURCE_TENSORMAP; resource++) {
        if (record_has(record, resource)) {
            field_add_number(row, ",", record->spans[resource].tail);
            field_add_number(row, ",", record->spans[resource].head);
        } else {
            buffer_add_text(row, ",,");
        }
    }
    buffer_add_text(row, "\n");
}

static void csv_take(void *self, void *state, const struct run *run, const struct feed_event *event)
{
    struct csv *const csv = self;
    (void)state;
    if (event->kind != EVENT_RECORDS)
        return;
    buffer_clear(&csv->first_cells);
    field_add_csv_text(&csv->first_cells, run->source->label);
    field_add_figure(&csv->first_cells, ",", run->number, "");
    buffer_format(&csv->first_cells, ",%s,", field_format_time(event->time).text);

    const struct batch *const batch = event->batch;
    const uint64_t first = (uint64_t)run->records - batch->count;
    for (size_t i = 0; i < batch->count; i++) {
        field_add_number(&csv->rows, buffer_text(&csv->first_cells), first + i);
        buffer_add_text(&csv->rows, ",");
        field_add_csv_text(&csv->rows, sites_name(batch->sites, batch->records[i].site));
        add_figures(&csv->rows, &batch->records[i], &run->capacities);
    }
    fields_flush(&csv->rows, csv->output.stream);
}

static void csv_release(void *self, void *state)
{
    (void)self;
    (void)state;
}

static bool csv_has_stopped(const void *self)
{
    return output_file_has_stopped(&((const struct csv *)self)->output);
}

static bool csv_finish(void *self, struct error *error)
{
    return output_file_commit(&((struct csv *)self)->output, error);
}

static void csv_close(void *self)
{
    struct csv *const csv = self;
    output_file_discard(&csv->output);
    buffer_free(&csv->rows);
    buffer_free(&csv->first_cells);
    free(csv);
}

const struct export_format CSV_EXPORT = {
    .name = "csv",
    .open = csv_open,
    .runs = {csv_begin, csv_take, csv_release},
    .has_stopped = csv_has_stopped,
    .finish = csv_finish,
    .close = csv_close,
};
