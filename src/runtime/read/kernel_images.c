#include "runtime/read/kernel_images.h"

#include <elf.h>
#include <string.h>

#include "base/text.h"

enum {
    IMAGE_ALIGNMENT = 64,
    SECTION_LIMIT = 256,
    SYMBOLS_READ = 1024, /* the linker puts the first object's symbols near the start */
    FILE_NAME_SIZE = 256,
};

/* A shared library, as it lies in the other process's heap. */
struct image {
    const struct remote *remote;
    uint64_t address;
    uint64_t size;
};

static bool image_read(const struct image *image, uint64_t offset, void *out, uint64_t length)
{
    return offset <= image->size && length <= image->size - offset && length > 0 &&
           remote_read(image->remote, image->address + offset, out, length);
}

static bool find_symbols(const struct image *image, Elf64_Shdr *symbols, Elf64_Shdr *strings)
{
    Elf64_Ehdr header;
    Elf64_Shdr sections[SECTION_LIMIT];
    if (!image_read(image, 0, &header, sizeof header) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_shnum > SECTION_LIMIT ||
        !image_read(image, header.e_shoff, sections, header.e_shnum * sizeof *sections))
        return false;
    for (size_t i = 0; i < header.e_shnum; i++) {
        if (sections[i].sh_type == SHT_SYMTAB && sections[i].sh_link < header.e_shnum) {
            *symbols = sections[i];
            *strings = sections[sections[i].sh_link];
            return true;
        }
    }
    return false;
}

/* The one C++ file that it was built from, which the caller frees; NULL for none, or several. */
static char *source_of(const struct image *image)
{
    Elf64_Shdr table;
    Elf64_Shdr strings;
    Elf64_Sym symbols[SYMBOLS_READ];
    if (!find_symbols(image, &table, &strings))
        return NULL;
    const size_t count =
        (size_t)figure_min((int64_t)(table.sh_size / sizeof *symbols), SYMBOLS_READ);
    if (!image_read(image, table.sh_offset, symbols, count * sizeof *symbols))
        return NULL;

    char source[FILE_NAME_SIZE] = "";
    for (const Elf64_Sym *symbol = symbols; symbol < symbols + count; symbol++) {
        char name[FILE_NAME_SIZE] = "";
        const uint64_t left = strings.sh_size - symbol->st_name;
        if (ELF64_ST_TYPE(symbol->st_info) != STT_FILE || symbol->st_name >= strings.sh_size ||
            !image_read(image, strings.sh_offset + symbol->st_name, name,
                        left < sizeof name ? left : sizeof name - 1) ||
            !(text_ends_with(name, ".cpp") || text_ends_with(name, ".cc")))
            continue;
        if (*source && strcmp(source, name) != 0)
            return NULL;
        memcpy(source, name, sizeof source);
    }
    return *source ? memory_copy_text(basename(source)) : NULL;
}

/* Older builds don't say which of the loaded programs a run has, so there it must be the only one.
 */
static uint64_t find_program(const struct runner *runner, const struct run_mark *mark)
{
    const struct image_layout *const layout = &runner->layout->images;
    const struct remote *const remote = &runner->remote;
    const bool has_key = mark->has_program && layout_has(runner->layout, PART_PROGRAM_BUFFER);
    uint64_t key = 0;
    for (struct map_entry entry = {0};
         has_key && remote_map_next(remote, runner->address, layout->programs, &entry);)
        if ((uint32_t)entry.key == mark->program)
            remote_field(remote, entry.value, layout->buffer_key, &key);

    uint64_t program = 0;
    int candidates = 0;
    for (struct map_entry entry = {0};
         remote_map_next(remote, runner->address, layout->buffers, &entry);)
        if (!has_key || entry.key == key)
            candidates += remote_field(remote, entry.value, layout->program, &program);
    return candidates == 1 ? program : 0;
}

static void add_kernel(struct name_file *file, const struct runner *runner, uint64_t program,
                       uint32_t index)
{
    const struct image_layout *const layout = &runner->layout->images;
    struct image image = {.remote = &runner->remote};
    uint64_t id = 0;
    uint64_t offset = 0;
    if (!remote_field(image.remote, program, field_at(layout->kernels.ids, index), &id) ||
        !remote_field(image.remote, program, field_at(layout->kernels.offsets, index), &offset) ||
        id >= KERNEL_LIMIT)
        return;
    const uint64_t kernel = program + layout->kernels.storage.offset + offset;
    const uint64_t header_size = layout->kernel.size;
    image.address =
        kernel + (header_size + IMAGE_ALIGNMENT - 1) / IMAGE_ALIGNMENT * IMAGE_ALIGNMENT;
    char *const source = remote_field(image.remote, kernel, layout->image_size, &image.size)
                             ? source_of(&image)
                             : NULL;
    if (!source)
        return;
    char *const name = memory_format("%.*s", (int)(strrchr(source, '.') - source), source);
    name_file_add_kernel(file, (struct kernel_name){(int64_t)id, name, source, UNIT_UNKNOWN});
    free(name);
    free(source);
}

/* One file may give a task's cube and vector kernels. One that gives more tells none apart. */
static void add_distinct(const struct name_file *all, struct name_file *distinct)
{
    ARRAY_EACH (kernel, &all->kernels) {
        int alike = 0;
        ARRAY_EACH (other, &all->kernels)
            alike += strcmp(other->source, kernel->source) == 0;
        struct kernel_name kept = *kernel;
        kept.source = alike == 1 ? kernel->source : NULL;
        if (alike <= 2)
            name_file_add_kernel(distinct, kept);
    }
}

static int64_t count_programs(const struct runner *runner)
{
    struct map_entry entry = {0};
    int64_t count = 0;
    while (
        remote_map_next(&runner->remote, runner->address, runner->layout->images.buffers, &entry))
        count++;
    return count;
}

void kernel_images_name(const struct runner *runner, const struct run_mark *mark,
                        struct kernel_names *names)
{
    if (!layout_has(runner->layout, PART_IMAGES))
        return;
    const struct image_layout *const layout = &runner->layout->images;
    const uint64_t program = find_program(runner, mark);
    uint64_t count = 0;
    if (!program || !remote_field(&runner->remote, program, layout->kernels.count, &count) ||
        count > layout->kernels.ids.count)
        count = 0;
    struct name_file all = {0};
    struct name_file distinct = {.origin = NAMES_IMAGE,
                                 .path = memory_copy_text("the loaded kernels"),
                                 .programs = count_programs(runner)};
    for (uint32_t index = 0; index < count; index++)
        add_kernel(&all, runner, program, index);
    add_distinct(&all, &distinct);
    if (distinct.kernels.count > 0 || distinct.programs > 1)
        kernel_names_add(names, &distinct);
    name_file_free(&all);
    name_file_free(&distinct);
}
