#include "runtime/process/search.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/figure.h"
#include "base/text.h"

enum {
    OBJECT_ALIGNMENT = 16, /* what malloc gives; not every build asks for more */
    WINDOW_BYTES = 128 << 10,
    PAGEMAP_ENTRIES = 2048,
    /* Once something is found, larger stretches are taken to be the job's data. */
    WORTHWHILE_BYTES = 256 << 20,

    /* A chunk starts with the previous one's size, and then its own, with flags. */
    CHUNK_HEADER = 16,
    CHUNK_FLAGS = 7,
    CHUNK_IS_MAPPED = 2,
    CHUNK_START_BYTES = 256, /* holds the object's start, however it was aligned */
    SMALL_CHUNK = 8192,
};

struct stretch {
    uint64_t start;
    uint64_t end;
};

typedef ARRAY(struct stretch) stretches;

struct search {
    struct process *process;
    struct search_goal goal;
    uint64_t page;
    int pagemap;
    stretches to_hop; /* both with the smallest last; a stretch shrinks from its start */
    stretches to_scan;
    uint64_t total_bytes;
    bool found;
    bool among_small_chunks;
    uint64_t window[WINDOW_BYTES / sizeof(uint64_t)];
};

static uint64_t length_of(const struct stretch *stretch)
{
    return stretch->end - stretch->start;
}

static int larger_first(const void *a, const void *b)
{
    return (length_of(a) < length_of(b)) - (length_of(a) > length_of(b));
}

static void sort(stretches *list)
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, larger_first);
}

static uint64_t bytes_left(const struct search *search)
{
    uint64_t bytes = 0;
    ARRAY_EACH (stretch, &search->to_hop)
        bytes += length_of(stretch);
    ARRAY_EACH (stretch, &search->to_scan)
        bytes += length_of(stretch);
    return bytes;
}

struct search *search_new(struct process *process, const struct mappings *mappings,
                          struct search_goal goal)
{
    struct search *search = memory_new(1, sizeof *search);
    search->process = process;
    search->goal = goal;
    search->page = (uint64_t)sysconf(_SC_PAGESIZE);
    search->pagemap = openat(process->directory, "pagemap", O_RDONLY | O_CLOEXEC);
    ARRAY_EACH (mapping, &mappings->list)
        if (mapping->private_data && mapping->end > mapping->start &&
            (!*mapping->path || strcmp(mapping->path, "[heap]") == 0 ||
             text_starts_with(mapping->path, "[anon:")))
            ARRAY_PUSH(&search->to_hop, (struct stretch){mapping->start, mapping->end});
    sort(&search->to_hop);
    search->total_bytes = bytes_left(search);
    return search;
}

void search_free(struct search *search)
{
    if (!search)
        return;
    if (search->pagemap >= 0)
        close(search->pagemap);
    ARRAY_FREE(&search->to_hop);
    ARRAY_FREE(&search->to_scan);
    free(search);
}

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/*
 * Moves the stretch past pages that were never touched, since reading those would grow the
 * process's page tables, and returns how many bytes from there are worth reading.
 */
static uint64_t skip_untouched(const struct search *search, struct stretch *stretch, uint64_t most)
{
    const uint64_t present_or_swapped = UINT64_C(3) << 62;
    const uint64_t first = stretch->start / search->page;
    const uint64_t wanted = smaller((stretch->end - 1) / search->page - first + 1, most);
    uint64_t entries[PAGEMAP_ENTRIES];
    const ssize_t length =
        pread(search->pagemap, entries, wanted * sizeof *entries, (off_t)(first * sizeof *entries));
    if (length < (ssize_t)sizeof *entries)
        return length_of(stretch);

    const uint64_t count = (uint64_t)length / sizeof *entries;
    uint64_t at = 0;
    while (at < count && !(entries[at] & present_or_swapped))
        at++;
    if (at > 0)
        stretch->start = smaller((first + at) * search->page, stretch->end);
    while (at < count && (entries[at] & present_or_swapped))
        at++;
    return smaller((first + at) * search->page, stretch->end) - stretch->start;
}

static void look_through(struct search *search, uint64_t address, const uint64_t *words,
                         uint64_t length)
{
    for (uint64_t at = -address % OBJECT_ALIGNMENT; at + sizeof *words <= length;
         at += OBJECT_ALIGNMENT)
        if (words[at / sizeof *words] == search->goal.first_word &&
            search->goal.consider(search->goal.context, address + at))
            search->found = true;
}

/* The size of the chunk with this header, or 0 if it can't be one. */
static uint64_t chunk_size(const uint64_t header[2], uint64_t room)
{
    const uint64_t size = header[1] & ~(uint64_t)CHUNK_FLAGS;
    return size % CHUNK_HEADER == 0 && size > CHUNK_HEADER && size <= room ? size : 0;
}

/* Takes one window's worth of chunks off the stretch. False where the chain breaks. */
static bool hop(struct search *search, struct stretch *stretch)
{
    struct stretch first_page = *stretch;
    if (!search->among_small_chunks && skip_untouched(search, &first_page, 1) == 0)
        return false;
    const uint64_t start = stretch->start;
    const uint64_t length = smaller(
        length_of(stretch), search->among_small_chunks ? WINDOW_BYTES / 4 : CHUNK_START_BYTES);
    if (length < CHUNK_HEADER || !process_read(search->process, start, search->window, length))
        return false;

    /* A chunk whose start is not all in this window waits for the next. */
    do {
        const uint64_t at = stretch->start - start;
        const uint64_t *header = search->window + at / sizeof *header;
        const uint64_t size = chunk_size(header, length_of(stretch));
        if (size == 0)
            return false;
        if (size >= search->goal.size)
            look_through(search, stretch->start, header, smaller(length - at, CHUNK_START_BYTES));
        search->among_small_chunks = size < SMALL_CHUNK;
        stretch->start += size;
    } while (stretch->start - start + CHUNK_START_BYTES <= length);
    return true;
}

static void step_hopping(struct search *search)
{
    struct stretch *stretch = &ARRAY_LAST(&search->to_hop);
    if (length_of(stretch) > 0 && hop(search, stretch))
        return;
    if (length_of(stretch) > 0)
        ARRAY_PUSH(&search->to_scan, *stretch);
    search->among_small_chunks = false;
    if (--search->to_hop.count == 0)
        sort(&search->to_scan);
}

/* The kernel merges neighbouring mappings, so a large allocation can start at any page. */
static uint64_t mapped_chunk_size(const struct search *search, const uint64_t header[2],
                                  uint64_t room)
{
    const uint64_t size = chunk_size(header, room);
    return header[0] == 0 && (header[1] & CHUNK_FLAGS) == CHUNK_IS_MAPPED &&
                   size % search->page == 0 && size >= search->goal.size
               ? size
               : 0;
}

static void scan(struct search *search, struct stretch *stretch)
{
    const uint64_t length = smaller(skip_untouched(search, stretch, PAGEMAP_ENTRIES), WINDOW_BYTES);
    const uint64_t start = stretch->start;
    stretch->start += length;
    if (length == 0 || !process_read(search->process, start, search->window, length))
        return;
    look_through(search, start, search->window, length);
    for (uint64_t at = -start % search->page; at + CHUNK_HEADER <= length; at += search->page) {
        const uint64_t size = mapped_chunk_size(search, search->window + at / sizeof(uint64_t),
                                                stretch->end - (start + at));
        if (size > 0 && start + at + size > stretch->start)
            stretch->start = start + at + size;
    }
}

static void step_scanning(struct search *search)
{
    struct stretch *stretch = &ARRAY_LAST(&search->to_scan);
    if (length_of(stretch) == 0 || (search->found && length_of(stretch) > WORTHWHILE_BYTES))
        search->to_scan.count--;
    else
        scan(search, stretch);
}

bool search_step(struct search *search, int64_t deadline)
{
    do {
        if (search->to_hop.count > 0)
            step_hopping(search);
        else if (search->to_scan.count > 0)
            step_scanning(search);
        else
            return true;
    } while (clock_now() < deadline);
    return false;
}

double search_percent(const struct search *search)
{
    return figure_percent((int64_t)(search->total_bytes - bytes_left(search)),
                          (int64_t)search->total_bytes);
}
