/* `profile --json`: the list of profiles, and the fields around each one's sections. */
#include "output/profile/json_parts.h"
#include "output/profile/profile_report.h"

static const struct {
    const char *key;
    part_function *fill;
} PARTS[SECTION_COUNT] = {
    [SECTION_BASIC] = {"basic", part_basic},
    [SECTION_OCCUPANCY] = {"occupancy", part_occupancy},
    [SECTION_COMPUTE] = {"compute", part_compute},
    [SECTION_MEMORY] = {"memory", part_memory},
    [SECTION_CACHE] = {"cache", part_cache},
    [SECTION_ROOFLINE] = {"roofline", part_roofline},
    [SECTION_TIMELINE] = {"timeline", part_timeline},
    [SECTION_HOT_SPOTS] = {"hot_spots", part_hot_spots},
    [SECTION_ONCHIP] = {"onchip_memory", part_onchip},
};

static void put_lines(json_object *list, const string_list *lines)
{
    ARRAY_EACH (line, lines)
        json_object_array_add(list, json_object_new_string(*line));
}

static void put_blocks(json_object *list, const struct profile *profile)
{
    ARRAY_EACH (block, &profile->blocks) {
        json_object *const entry = json_push_object(list);
        json_put_figure(entry, "offset", (int64_t)block->offset);
        json_put_figure(entry, "length", (int64_t)block->length);
        json_put_figure(entry, "type", block->type);
        json_put_figure(entry, "padding", block->padding);
        json_put_figure(entry, "version", block->version);
    }
}

static json_object *describe(const struct profile *profile)
{
    json_object *const object = json_object_new_object();
    json_put_text(object, "path", profile->origin.path);
    json_put_text(object, "kernel", profile_name(profile));
    json_put_figure(object, "device", profile_device(profile));
    json_put_figure(object, "launch", profile->origin.launch);
    for (enum profile_section section = 0; section < SECTION_COUNT; section++) {
        if (profile_has(profile, section))
            PARTS[section].fill(json_put_object(object, PARTS[section].key), profile);
        else
            json_object_object_add(object, PARTS[section].key, NULL);
    }
    if (profile->has_advice)
        put_lines(json_put_array(object, "advice"), &profile->advice);
    else
        json_object_object_add(object, "advice", NULL);
    put_lines(json_put_array(object, "notes"), &profile->notes);
    json_put_figure(object, "cut_at", profile->cut_at);
    put_blocks(json_put_array(object, "blocks"), profile);
    return object;
}

/* A line for each profile, so that a folder of many never has more than one built at a time. */
void profile_report_json(FILE *out, const profile_list *profiles)
{
    fputs("{\"schema\":1,\"profiles\":[", out);
    ARRAY_EACH (profile, profiles) {
        json_object *const object = describe(*profile);
        fputs(profile == profiles->items ? "\n" : ",\n", out);
        fputs(json_object_to_json_string_ext(object, JSON_C_TO_STRING_NOSLASHESCAPE), out);
        json_object_put(object);
    }
    fputs("\n]}\n", out);
}
