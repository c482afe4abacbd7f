#include "out/profile/json_parts.h"

#include <float.h>

#include "base/format.h"

/* The fewest digits that read back the same, so that 133.330902 stays as the file had it. */
json_object *part_number(double value)
{
    if (!isfinite(value))
        return NULL;
    struct label digits = label_of("%.*g", DBL_DIG, value);
    for (int count = DBL_DIG + 1; count <= DBL_DECIMAL_DIG; count++) {
        if (strtod(digits.text, NULL) != value)
            digits = label_of("%.*g", count, value);
    }
    return json_object_new_double_s(value, digits.text);
}

void part_put_number(json_object *object, const char *key, double value)
{
    json_object_object_add(object, key, part_number(value));
}

void part_put_count(json_object *object, const char *key, int64_t count)
{
    json_object_object_add(object, key, figure_known(count) ? json_object_new_int64(count) : NULL);
}

void part_put_text(json_object *object, const char *key, const char *text)
{
    json_object_object_add(object, key, text ? json_object_new_string(text) : NULL);
}

void part_put_spread(json_object *object, const struct spread *spread)
{
    part_put_count(object, "n", (int64_t)spread->count);
    part_put_number(object, "min", spread->min);
    part_put_number(object, "p10", spread->p10);
    part_put_number(object, "median", spread->median);
    part_put_number(object, "p90", spread->p90);
    part_put_number(object, "max", spread->max);
    part_put_number(object, "mean", spread->mean);
    part_put_number(object, "spread", spread->relative);
}

json_object *part_put_object(json_object *object, const char *key)
{
    json_object *const child = json_object_new_object();
    json_object_object_add(object, key, child);
    return child;
}

json_object *part_put_list(json_object *object, const char *key)
{
    json_object *const child = json_object_new_array();
    json_object_object_add(object, key, child);
    return child;
}

json_object *part_append_object(json_object *list)
{
    json_object *const child = json_object_new_object();
    json_object_array_add(list, child);
    return child;
}
