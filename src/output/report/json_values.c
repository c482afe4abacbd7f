#include "output/report/json_values.h"

#include "output/report/tasks_report.h"

#include "model/diagnosis/ring_variables.h"

static json_object *put(json_object *object, const char *key, json_object *value)
{
    json_object_object_add_ex(object, key, value,
                              JSON_C_OBJECT_ADD_KEY_IS_NEW | JSON_C_OBJECT_KEY_IS_CONSTANT);
    return value;
}

void json_put_text(json_object *object, const char *key, const char *text)
{
    put(object, key, text ? json_object_new_string(text) : NULL);
}

void json_put_figure(json_object *object, const char *key, int64_t figure)
{
    put(object, key, figure_known(figure) ? json_object_new_int64(figure) : NULL);
}

void json_put_flag(json_object *object, const char *key, bool flag)
{
    put(object, key, json_object_new_boolean(flag));
}

void json_put_percent(json_object *object, const char *key, double percent)
{
    put(object, key,
        percent < 0 ? NULL : json_object_new_double_s(percent, label_of("%.2f", percent).text));
}

void json_put_seconds(json_object *object, const char *key, int64_t nanoseconds)
{
    const struct label text = label_of("%lld.%06lld", (long long)(nanoseconds / SECOND),
                                       (long long)(nanoseconds % SECOND / MICROSECOND));
    put(object, key,
        figure_known(nanoseconds)
            ? json_object_new_double_s((double)nanoseconds / (double)SECOND, text.text)
            : NULL);
}

json_object *json_put_array(json_object *object, const char *key)
{
    return put(object, key, json_object_new_array());
}

json_object *json_put_object(json_object *object, const char *key)
{
    return put(object, key, json_object_new_object());
}

json_object *json_push_object(json_object *array)
{
    json_object *const object = json_object_new_object();
    json_object_array_add(array, object);
    return object;
}

void json_put_strings(json_object *object, const char *key, const string_list *list)
{
    json_object *const array = json_put_array(object, key);
    ARRAY_EACH (sentence, list)
        json_object_array_add(array, json_object_new_string(*sentence));
}

void json_put_sizes(json_object *object, const struct sizing *sizing)
{
    for (enum resource resource = 0; resource < RING_RESOURCES; resource++) {
        const int rings = sizing_ring_count(sizing, resource);
        if (rings == 0) {
            json_put_text(object, ring_knob_name(resource), NULL);
            continue;
        }
        json_object *const sizes = json_put_array(object, ring_knob_name(resource));
        for (int ring = 0; ring < rings; ring++)
            json_object_array_add(
                sizes,
                json_object_new_int64(sizing->sizes[pool_index((struct pool){resource, ring})]));
    }
}

void json_put_pool(json_object *object, struct pool pool)
{
    json_put_text(object, "resource", resource_key(pool.resource));
    json_put_figure(object, "ring", pool.ring);
}

void json_put_verdict(json_object *object, const struct verdict *verdict, const struct run *run)
{
    json_object *const out = json_put_object(object, "verdict");
    json_put_text(out, "kind", verdict_kind_key(verdict->kind));
    json_put_text(out, "confidence", confidence_key(verdict->confidence));
    json_put_pool(out, verdict->pool);
    if (figure_known(verdict->holder.record)) {
        json_object *const holder = json_put_object(out, "holder");
        json_put_text(holder, "site", run_site(run, verdict->holder.site));
        json_put_figure(holder, "depth", verdict->holder.depth);
        json_put_figure(holder, "record", run_record_number(run, verdict->holder.record));
    } else {
        put(out, "holder", NULL);
    }
    json_put_figure(out, "task", verdict->task);
    put(out, "code", verdict->code ? json_object_new_int64(verdict->code) : NULL);
    json_put_figure(out, "driver_code", verdict->driver_code ? verdict->driver_code : UNKNOWN);
    tasks_put_stuck(out, &verdict->stuck);
    json_put_text(out, "resize", resize_key(verdict->resize));
    json_put_text(out, "summary", verdict->summary);
    json_put_strings(out, "evidence", &verdict->evidence);
    json_put_strings(out, "candidates", &verdict->candidates);
    json_put_strings(out, "next", &verdict->next);
}

void json_print(FILE *out, json_object *value)
{
    fputs(json_object_to_json_string_ext(value, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED |
                                                    JSON_C_TO_STRING_NOSLASHESCAPE),
          out);
    json_object_put(value);
}
