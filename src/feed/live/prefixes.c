#include "feed/live/prefixes.h"

#include "base/hash.h"
#include "base/path.h"

enum {
    USE_LIMIT = 2048
};

void prefixes_note(struct prefixes *prefixes, uint64_t source, const char *prefix, int64_t now)
{
    const struct prefix_use use = {source, hash_text(HASH_START, prefix), now};
    struct prefix_use *oldest = prefixes->uses.items;
    ARRAY_EACH (known, &prefixes->uses) {
        if (known->source == source) {
            *known = use;
            return;
        }
        if (known->until < oldest->until)
            oldest = known;
    }
    if (prefixes->uses.count == USE_LIMIT)
        *oldest = use;
    else
        ARRAY_PUSH(&prefixes->uses, use);
}

bool prefixes_is_shared(const struct prefixes *prefixes, uint64_t source, const char *prefix,
                        int64_t since)
{
    const uint64_t hash = hash_text(HASH_START, prefix);
    ARRAY_EACH (use, &prefixes->uses)
        if (use->source != source && use->prefix == hash && use->until >= since)
            return true;
    return false;
}

void prefixes_free(struct prefixes *prefixes)
{
    ARRAY_FREE(&prefixes->uses);
}

char *prefix_as_seen_here(int64_t pid, const char *prefix)
{
    char *const root = memory_format("/proc/%lld/root", (long long)pid);
    char *const through_root = memory_format("%s%s", root, prefix);
    const bool is_ours = path_is_folder(through_root) ? path_is_same_file(through_root, prefix)
                                                      : path_is_same_file(root, "/");
    char *const path = memory_copy_text(is_ours ? prefix : through_root);
    free(through_root);
    free(root);
    return path;
}
