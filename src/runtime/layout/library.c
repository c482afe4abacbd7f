#include "runtime/layout/library.h"

#include <elfutils/libdwelf.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/layout/missing.h"

enum {
    SEGMENT_LIMIT = 32,
    NOTES_LIMIT = 1024,
};

/* What the process's own memory says about the library, whatever is on disk by now. */
struct image {
    uint64_t bias;
    char build_id[2 * BUILD_ID_LIMIT + 1]; /* "" if it has none */
};

static void spell_build_id(char *out, const uint8_t *bytes, size_t length)
{
    *out = '\0';
    for (size_t i = 0; i < length && i < BUILD_ID_LIMIT; i++)
        snprintf(out + 2 * i, 3, "%02x", bytes[i]);
}

static size_t note_padded(uint32_t length)
{
    return ((size_t)length + 3) & ~(size_t)3;
}

static void read_notes(struct process *process, const Elf64_Phdr *segment, struct image *image)
{
    uint8_t notes[NOTES_LIMIT];
    const size_t length = segment->p_filesz < sizeof notes ? segment->p_filesz : sizeof notes;
    if (!process_read(process, image->bias + segment->p_vaddr, notes, length))
        return;
    for (size_t at = 0; at + sizeof(Elf64_Nhdr) <= length;) {
        Elf64_Nhdr note;
        memcpy(&note, notes + at, sizeof note);
        const size_t content = at + sizeof note + note_padded(note.n_namesz);
        if (note.n_type == NT_GNU_BUILD_ID && content + note.n_descsz <= length)
            spell_build_id(image->build_id, notes + content, note.n_descsz);
        at = content + note_padded(note.n_descsz);
    }
}

static bool read_image(struct process *process, const struct mapping *mapping, struct image *image)
{
    Elf64_Ehdr header;
    Elf64_Phdr segments[SEGMENT_LIMIT];
    if (!process_read(process, mapping->start, &header, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_phnum > SEGMENT_LIMIT ||
        !process_read(process, mapping->start + header.e_phoff, segments,
                      header.e_phnum * sizeof *segments))
        return false;
    *image = (struct image){.bias = mapping->start};
    for (size_t i = 0; i < header.e_phnum; i++)
        if (segments[i].p_type == PT_LOAD && segments[i].p_offset == 0)
            image->bias = mapping->start - segments[i].p_vaddr;
    for (size_t i = 0; i < header.e_phnum; i++)
        if (segments[i].p_type == PT_NOTE)
            read_notes(process, &segments[i], image);
    return true;
}

static void read_build_id(Elf *elf, char *build_id)
{
    const void *bytes = NULL;
    const ssize_t length = dwelf_elf_gnu_build_id(elf, &bytes);
    spell_build_id(build_id, bytes, length > 0 ? (size_t)length : 0);
}

/* Not mapped: a mapped file that is overwritten meanwhile would kill us. NULL if it is no ELF. */
static Elf *begin_elf(int file, struct stat *status)
{
    elf_version(EV_CURRENT);
    Elf *elf = fstat(file, status) == 0 && S_ISREG(status->st_mode)
                   ? elf_begin(file, ELF_C_READ, NULL)
                   : NULL;
    if (elf_kind(elf) == ELF_K_ELF)
        return elf;
    elf_end(elf);
    return NULL;
}

/* What is wanted of a file. */
struct request {
    enum library_kind kind;
    const extra_names *extra;
    struct library *library;
};

static bool read_layout(struct request request, Elf *elf, struct error *error)
{
    static const extra_names NO_EXTRA;
    struct library *library = request.library;
    struct debug_info *info = debug_info_open(elf, error);
    if (!info)
        return false;
    library->lookups = layout_read(&library->layout, request.kind, info,
                                   request.extra ? request.extra : &NO_EXTRA);
    library->problem =
        request.kind == LIBRARY_HOST ? missing_summary(&library->layout, library->lookups) : NULL;
    library->description = missing_describe_build(&library->layout, library->build_id);
    debug_info_close(info);
    return true;
}

/* Leaves `error` alone unless the file is the right one. Closes `file`. */
static bool try_file(struct request request, int file, const struct mapping *mapping,
                     const struct image *image, struct error *error)
{
    struct stat status;
    if (file < 0)
        return false;
    Elf *elf = begin_elf(file, &status);
    char *build_id = request.library->build_id;
    if (elf)
        read_build_id(elf, build_id);
    const bool is_mapped = elf && (*image->build_id ? strcmp(build_id, image->build_id) == 0
                                                    : status.st_ino == mapping->inode);
    const bool done = is_mapped && read_layout(request, elf, error);
    elf_end(elf);
    close(file);
    return done;
}

static bool try_each_file(struct request request, const struct process *process,
                          const struct mapping *mapping, const struct image *image,
                          struct error *error)
{
    char paths[3][PATH_MAX];
    snprintf(paths[0], PATH_MAX, "root%s", mapping->path);
    /* This one outlives a replacement on disk, but only root may open it. */
    snprintf(paths[1], PATH_MAX, "map_files/%" PRIx64 "-%" PRIx64, mapping->start, mapping->end);
    snprintf(paths[2], PATH_MAX, "root/usr/lib/debug/.build-id/%.2s/%s.debug", image->build_id,
             *image->build_id ? image->build_id + 2 : "");

    error_format(error,
                 "it was replaced or removed after the process loaded it; put that build back "
                 "(build id %s), run scopetop as root, or restart the job",
                 *image->build_id ? image->build_id : "unknown");
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const int file = openat(process->directory, paths[i], O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        if (file < 0 && i == 0 && errno != ENOENT)
            error_format(error, "cannot open it: %s", strerror(errno));
        if (try_file(request, file, mapping, image, error))
            return true;
    }
    return false;
}

const struct library *library_load(struct library_cache *cache, enum library_kind kind,
                                   struct process *process, const struct mapping *mapping,
                                   uint64_t *bias, struct error *error)
{
    struct image image;
    if (!read_image(process, mapping, &image)) {
        error_format(error, "%s is not loaded as a 64-bit library", mapping->path);
        return NULL;
    }
    *bias = image.bias;

    struct library library = {.problem = NULL};
    if (*image.build_id)
        snprintf(library.identity, sizeof library.identity, "%d %s", kind, image.build_id);
    else
        snprintf(library.identity, sizeof library.identity, "%d %d %" PRIu64 " %" PRIx64, kind,
                 (int)process->pid, mapping->inode, mapping->start);
    ARRAY_EACH (known, &cache->libraries)
        if (strcmp((*known)->identity, library.identity) == 0)
            return *known;

    if (!try_each_file((struct request){kind, cache->extra, &library}, process, mapping, &image,
                       error)) {
        error_format_prefix(error, "cannot use %s", basename(mapping->path));
        return NULL;
    }
    ARRAY_PUSH(&cache->libraries, memory_copy(&library, sizeof library));
    return ARRAY_LAST(&cache->libraries);
}

const struct library *library_load_file(struct library_cache *cache, enum library_kind kind,
                                        const char *path, struct error *error)
{
    struct library library = {.problem = NULL};
    struct stat status;
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        error_format(error, "cannot open it: %s", strerror(errno));
        return NULL;
    }
    Elf *elf = begin_elf(file, &status);
    if (elf)
        read_build_id(elf, library.build_id);
    const bool done = elf ? read_layout((struct request){kind, cache->extra, &library}, elf, error)
                          : error_set(error, "it is not a library; name libhost_runtime.so itself");
    elf_end(elf);
    close(file);
    if (!done)
        return NULL;
    ARRAY_PUSH(&cache->libraries, memory_copy(&library, sizeof library));
    return ARRAY_LAST(&cache->libraries);
}

void library_cache_free(struct library_cache *cache)
{
    ARRAY_EACH (library, &cache->libraries) {
        lookups_free((*library)->lookups);
        free((*library)->problem);
        free((*library)->description);
        free(*library);
    }
    ARRAY_FREE(&cache->libraries);
}
