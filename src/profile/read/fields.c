#include "profile/read/fields.h"

#include <string.h>

#include "base/figure.h"
#include "base/text.h"

/* No real figure is outside this range, and those inside it can be summed and divided safely. */
static const double LARGEST = 1e30;
static const double SMALLEST = 1e-30;

static const char BLANKS[] = " \t\r\n";

json_object *field_of(const json_object *object, const char *key)
{
    json_object *value = NULL;
    return json_object_object_get_ex(object, key, &value) ? value : NULL;
}

size_t list_length(const json_object *list)
{
    return json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;
}

json_object *list_item(const json_object *list, size_t index)
{
    return index < list_length(list) ? json_object_array_get_idx(list, index) : NULL;
}

bool field_means_missing(const char *text)
{
    return !*text || strcmp(text, "NA") == 0 || strcmp(text, "N/A") == 0;
}

static double plausible(double number)
{
    return fabs(number) < SMALLEST ? 0 : fabs(number) < LARGEST ? number : MISSING;
}

double number_from_text(const char *text)
{
    char *end = NULL;
    const double number = strtod(text, &end);
    if (end == text || (*end && end[strspn(end, " %")]))
        return MISSING;
    return plausible(number);
}

double number_from_json(json_object *value)
{
    switch (json_object_get_type(value)) {
    case json_type_string:
        return number_from_text(json_object_get_string(value));
    case json_type_int:
        /* json-c silently clamps an integer that does not fit. */
        if (json_object_get_uint64(value) == UINT64_MAX ||
            json_object_get_int64(value) == INT64_MIN)
            return MISSING;
        return json_object_get_double(value);
    case json_type_double:
        return plausible(json_object_get_double(value));
    default:
        return MISSING;
    }
}

double field_number(const json_object *object, const char *key)
{
    return number_from_json(field_of(object, key));
}

int64_t count_from_number(double number)
{
    return number >= 0 && number <= 0x1p53 && number == floor(number) ? (int64_t)number : UNKNOWN;
}

int64_t count_from_json(json_object *value)
{
    return count_from_number(number_from_json(value));
}

int64_t field_count(const json_object *object, const char *key)
{
    return count_from_json(field_of(object, key));
}

char *line_from_text(const char *text)
{
    struct buffer line = {0};
    for (text += strspn(text, BLANKS); *text; text += strspn(text, BLANKS)) {
        const size_t length = strcspn(text, BLANKS);
        buffer_add_text(&line, line.length > 0 ? " " : "");
        text_add_safe(&line, text, length);
        text += length;
    }
    return buffer_release(&line);
}

char *line_from_json(json_object *value, const char *otherwise)
{
    const bool has_text =
        json_object_is_type(value, json_type_string) || json_object_is_type(value, json_type_int);
    char *const line = line_from_text(has_text ? json_object_get_string(value) : "");
    if (!field_means_missing(line))
        return line;
    free(line);
    return memory_copy_text(otherwise);
}

char *field_line(const json_object *object, const char *key, const char *otherwise)
{
    return line_from_json(field_of(object, key), otherwise);
}
