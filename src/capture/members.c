#include "capture/members.h"

void members_put(struct map *map, const struct member *members, const void *object)
{
    for (const struct member *member = members; member->key; member++) {
        const void *const field = (const char *)object + member->offset;
        if (member->type == FIGURE)
            map_put(map, member->key, value_of_figure(*(const int64_t *)field));
        else if (member->type == FLAG)
            map_put(map, member->key, value_of_flag(*(const bool *)field));
        else
            map_put(map, member->key, value_of_text(*(const char *const *)field));
    }
}

void members_get(const msgpack_object *map, const struct member *members, void *object,
                 msgpack_zone *zone)
{
    for (const struct member *member = members; member->key; member++) {
        const msgpack_object *const value = value_member(map, member->key);
        void *const field = (char *)object + member->offset;
        if (member->type == FIGURE)
            *(int64_t *)field = value_figure(value);
        else if (member->type == FLAG)
            *(bool *)field = value_flag(value);
        else
            *(const char **)field = value_text(value, zone);
    }
}
