#include "model/summary/run_summary.h"
#include "output/report/diff.h"
#include "output/report/json_values.h"

static void put_pair(json_object *row, const char *key, int64_t before, int64_t after)
{
    json_object *const pair = json_put_object(row, key);
    json_put_figure(pair, "before", before);
    json_put_figure(pair, "after", after);
}

static void put_side(json_object *out, const struct comparison *comparison, int side)
{
    const struct run *const run = comparison->snapshots[side].run;
    json_object *const object = json_put_object(out, side == BEFORE ? "before" : "after");
    char *const name = run_origin(run);
    json_put_text(object, "source", name);
    free(name);
    json_put_figure(object, "records", run->records);
    json_put_verdict(object, &comparison->verdicts[side], run);
}

static void put_times(json_object *row, const char *key, const struct program_summary *program)
{
    if (program->count == 0) {
        json_put_text(row, key, NULL);
        return;
    }
    json_object *const side = json_put_object(row, key);
    json_put_text(side, "program", program->times->has_program ? program->name.text : NULL);
    json_put_figure(side, "count", program->count);
    json_put_seconds(side, "median_s", program->median);
    json_put_seconds(side, "p99_s", program->p99);
    json_put_seconds(side, "max_s", program->max);
}

static void put_comparison(json_object *out, const struct comparison *comparison)
{
    json_put_text(out, "conclusion", comparison->conclusion);
    json_put_flag(out, "same_task", comparison->same_task);
    json_put_flag(out, "larger_ring", comparison->larger_ring);
    put_side(out, comparison, BEFORE);
    put_side(out, comparison, AFTER);

    json_object *const times = json_put_array(out, "timing");
    ARRAY_EACH (change, &comparison->times) {
        json_object *const row = json_push_object(times);
        put_times(row, "before", &change->before);
        put_times(row, "after", &change->after);
    }
    json_object *const pools = json_put_array(out, "rings");
    ARRAY_EACH (change, &comparison->pools) {
        json_object *const row = json_push_object(pools);
        json_put_pool(row, change->pool);
        put_pair(row, "capacity", change->sides[BEFORE].capacity, change->sides[AFTER].capacity);
        put_pair(row, "peak", change->sides[BEFORE].peak, change->sides[AFTER].peak);
    }
    json_object *const sites = json_put_array(out, "sites");
    ARRAY_EACH (change, &comparison->sites) {
        json_object *const row = json_push_object(sites);
        json_put_text(row, "site", change->site);
        json_put_pool(row, change->pool);
        put_pair(row, "scope_alloc", change->largest[BEFORE], change->largest[AFTER]);
        put_pair(row, "peak", change->peak[BEFORE], change->peak[AFTER]);
    }
}

void diff_json_write(FILE *out, struct comparison *const *comparisons, size_t count)
{
    json_object *const document = json_object_new_object();
    json_put_figure(document, "schema", 1);
    json_object *const list = json_put_array(document, "comparisons");
    for (size_t i = 0; i < count; i++)
        put_comparison(json_push_object(list), comparisons[i]);
    json_print(out, document);
    fputs("\n", out);
}
