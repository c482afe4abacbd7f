#include "output/profile/json_parts.h"

#include <float.h>

#include "base/format.h"

/* The fewest digits that read back the same, so that 133.330902 stays as the file had it. */
static json_object *json_number(double value)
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

void json_put_number(json_object *object, const char *key, double value)
{
    json_object_object_add(object, key, json_number(value));
}

void json_put_spread(json_object *object, const struct spread *spread)
{
    json_put_figure(object, "n", (int64_t)spread->count);
    json_put_number(object, "min", spread->min);
    json_put_number(object, "p10", spread->p10);
    json_put_number(object, "median", spread->median);
    json_put_number(object, "p90", spread->p90);
    json_put_number(object, "max", spread->max);
    json_put_number(object, "mean", spread->mean);
    json_put_number(object, "spread", spread->relative);
}
