/* memory_info.json: the compiler's plan for on-chip memory. */
#include <strings.h>

#include "profile/read/section.h"

enum {
    COPY_LIMIT = 16384 /* finding the peak takes quadratic time */
};

static struct allocation read_allocation(const json_object *entry)
{
    const json_object *const lifetime = field_of(entry, "life_time_in_ir");
    json_object *const offsets = field_of(entry, "offset");
    const int64_t bits = field_count(entry, "extent");
    struct allocation allocation = {
        .buffer = field_line(entry, "buffer", "?"),
        .location = field_line(entry, "source_location", NULL),
        .bytes = figure_known(bits) ? (bits + 7) / 8 : UNKNOWN,
        .allocated_at = field_count(entry, "alloc_time_in_ir"),
        .start = count_from_json(list_item(lifetime, 0)),
        .end = count_from_json(list_item(lifetime, 1)),
        .temporary = json_object_get_int(field_of(entry, "is_tmpbuf")) != 0,
    };
    LIST_EACH (offset, offsets)
        ARRAY_PUSH(&allocation.offsets, count_from_json(offset));
    if (figure_known(count_from_json(offsets)))
        ARRAY_PUSH(&allocation.offsets, count_from_json(offsets));
    return allocation;
}

static bool read_scope(struct profile *profile, json_object *record, struct error *error)
{
    struct onchip *const onchip = &profile->onchip;
    json_object *const entries = field_of(record, "memory_info_array");
    LIST_EACH (entry, entries) {
        const size_t copies = list_length(field_of(entry, "offset"));
        onchip->copy_count += copies > 0 ? copies : 1;
    }
    if (onchip->copy_count > COPY_LIMIT || onchip->scopes.count == SHEET_LIMIT)
        return error_set(error, "over the limit of 16,384 allocations in %d memories", SHEET_LIMIT);

    struct onchip_scope scope = {
        .name = field_line(record, "scope", "?"),
        .status = field_line(record, "status", NULL),
        .error = field_line(record, "error_info", NULL),
    };
    if (!scope.error)
        scope.error = field_line(record, "err_msg", NULL);
    scope.failed = scope.status ? strcasecmp(scope.status, "success") != 0 : scope.error != NULL;
    LIST_EACH (entry, entries)
        ARRAY_PUSH(&scope.allocations, read_allocation(entry));
    onchip_scope_summarise(&scope);
    ARRAY_PUSH(&onchip->scopes, scope);
    return true;
}

static bool finish(struct profile *profile, json_object *rest, struct error *error)
{
    (void)error;
    if (!profile->onchip.kernel)
        profile->onchip.kernel = field_line(field_of(rest, "Header"), "KernelName", NULL);
    return true;
}

const struct section_reader ONCHIP_READER = {
    .title = "on-chip memory", .list_key = "Record", .read_record = read_scope, .finish = finish};
