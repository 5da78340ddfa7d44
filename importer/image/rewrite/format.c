/* Reads the tables of format.h, and tells the kinds of image that must not be hooked. */
#include "image/rewrite/format.h"

#include "nxp_image.h"

#include <string.h>

enum { NATIVE_SUBSYSTEM = 1, LAST_WINDOWS_SUBSYSTEM = 3, LARGEST_IMAGE = 1 << 30 };

_Static_assert(offsetof(full_header, directories) == sizeof(nxp_pe_header), "two views of one");
_Static_assert(offsetof(load_config, dynamic_offset) == 0xE0 &&
                   offsetof(load_config, continuations) == 0x108,
               "as in IMAGE_LOAD_CONFIG_DIRECTORY64");

byte_cursor format_directory(const pe_image *pe, unsigned index)
{
    nxp_pe_range range = format_header(pe)->directories[index];
    byte_cursor bytes = pe_bytes_at(pe, range.rva);

    return range.rva && range.size ? cursor_slice(&bytes, range.size) : cursor_make(NULL, 0);
}

uint32_t format_rva_of(const pe_image *pe, uint64_t address)
{
    uint64_t rva = address - format_header(pe)->base;

    return rva < pe->size_of_image ? (uint32_t)rva : 0;
}

load_config format_load_config(const pe_image *pe)
{
    byte_cursor bytes = pe_bytes_at(pe, format_header(pe)->directories[DIRECTORY_LOAD_CONFIG].rva);
    byte_cursor first = bytes;
    uint32_t size = cursor_u32(&first);
    load_config config = {0};

    cursor_read(&bytes, &config, size < sizeof config ? size : sizeof config);
    return config;
}

size_t format_guard_stride(const load_config *config)
{
    return sizeof(uint32_t) + (config->guard_flags >> 28);
}

byte_cursor format_guard_table(const pe_image *pe, const load_config *config, guard_table table)
{
    byte_cursor bytes = pe_bytes_at(pe, format_rva_of(pe, table.address));

    return table.count ? cursor_slice(&bytes, (uint32_t)table.count * format_guard_stride(config))
                       : cursor_make(NULL, 0);
}

bool format_read_relocations(byte_cursor blocks, rva_list *places)
{
    while (cursor_left(&blocks)) {
        uint32_t page = cursor_u32(&blocks);
        byte_cursor entries = cursor_slice(&blocks, (uint64_t)cursor_u32(&blocks) - 8);

        while (cursor_left(&entries)) {
            uint16_t entry = cursor_u16(&entries);

            if (entry >> 12)
                *ARRAY_PUSH(places) = page + entry % PAGE_BYTES;
        }
    }
    return !blocks.failed;
}

/* Outside drivers, the one kind in use picks a variant of a function for the processor. */
bool format_read_dynamic_relocations(const pe_image *pe, rva_list *places)
{
    enum { FUNCTION_OVERRIDE = 7 };
    load_config config = format_load_config(pe);

    if (!config.dynamic_section || config.dynamic_section > pe->sections.count)
        return !config.dynamic_section && !config.old_dynamic_relocations;

    byte_cursor table = pe->sections.items[config.dynamic_section - 1].bytes;
    bool ok = cursor_seek(&table, config.dynamic_offset) && cursor_u32(&table) == 1;
    byte_cursor kinds = cursor_slice(&table, cursor_u32(&table));

    while (ok && cursor_left(&kinds)) {
        ok = cursor_u64(&kinds) == FUNCTION_OVERRIDE;

        byte_cursor kind = cursor_slice(&kinds, cursor_u32(&kinds));
        byte_cursor functions = cursor_slice(&kind, cursor_u32(&kind));

        while (ok && cursor_left(&functions)) {
            cursor_u64(&functions);

            uint32_t variants_size = cursor_u32(&functions), blocks_size = cursor_u32(&functions);

            cursor_bytes(&functions, variants_size);
            ok = format_read_relocations(cursor_slice(&functions, blocks_size), places);
        }
        ok &= !functions.failed;
    }
    return ok && !kinds.failed;
}

static int compare_rvas(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

void format_sort_rvas(rva_list *list)
{
    size_t kept = 0;

    ARRAY_SORT(list, compare_rvas);
    for (size_t i = 0; i < list->count; i++)
        if (!kept || list->items[i] != list->items[kept - 1])
            list->items[kept++] = list->items[i];
    list->count = kept;
}

/* A packer's code unpacks the program over itself, or into a section that the file leaves empty. */
static bool is_packed(const pe_image *pe)
{
    const pe_section *entry = pe_section_at(pe, format_header(pe)->entry_rva);

    for (size_t i = 0; i < pe->sections.count; i++) {
        const pe_section *section = &pe->sections.items[i];

        if (section->executable && pe->tables.sections[i].flags & SECTION_WRITABLE &&
            (section == entry ||
             (section->bytes.size == 0 && strcmp(section->name, ".textbss") != 0)))
            return true;
    }
    return false;
}

/* Go walks and moves its stacks by tables of its own, which know no added code. */
static bool is_go(const pe_image *pe)
{
    static const char mark[] = "\xFF Go build ID:";
    const void *first =
        pe->sections.count ? pe->tables.at(&pe->tables, pe->sections.items[0].rva, sizeof mark) : 0;

    return pe_section_named(pe, ".symtab") || (first && memcmp(first, mark, sizeof mark - 1) == 0);
}

static bool is_power_of_two(uint32_t number)
{
    return number && (number & (number - 1)) == 0;
}

static bool has_usual_layout(const pe_image *pe)
{
    const full_header *header = format_header(pe);
    size_t table_end =
        (size_t)((const uint8_t *)(pe->tables.sections + header->section_count) - pe->file.data);
    bool ok = is_power_of_two(header->file_alignment) && header->section_alignment == PAGE_BYTES &&
              header->file_alignment >= 512 && header->file_alignment <= 1 << 16 &&
              header->size_of_headers >= table_end && header->size_of_headers <= pe->file.size &&
              header->size_of_headers % header->file_alignment == 0 && header->section_count > 0;

    for (size_t i = 0; ok && i < header->section_count; i++) {
        const nxp_pe_section *section = &pe->tables.sections[i];

        ok = section->rva >= header->size_of_headers &&
             (!section->stored_size || section->offset >= header->size_of_headers);
    }
    return ok;
}

static bool check_tables(const pe_image *pe, error_info *error)
{
    rva_list places = {0};
    load_config config = format_load_config(pe);
    bool has_relocations =
        format_read_relocations(format_directory(pe, DIRECTORY_RELOCATIONS), &places);
    bool is_known = format_read_dynamic_relocations(pe, &places);

    ARRAY_FREE(&places);
    if (!has_relocations || format_directory(pe, DIRECTORY_TLS).failed ||
        format_guard_table(pe, &config, config.call_targets).failed)
        return error_set(error, "is damaged: its relocations, its TLS directory or its table of "
                                "call targets cannot be read");
    return is_known || error_set(error, "asks Windows to change its code in an unknown way");
}

bool format_check(const pe_image *pe, error_info *error)
{
    const full_header *header = format_header(pe);

    if (pe_section_named(pe, NXP_HOOKED_SECTION)) {
        error_set(error, "is a hooked copy already");
        return error_hint(error, "give the original");
    }
    if (pe_section_named(pe, NXP_IMAGE_SECTION) || pe_section_named(pe, NXP_CODE_SECTION)) {
        error_set(error, "has hooks already: it was built with -profile");
        return error_hint(error, "run it as it is");
    }
    if (header->optional_size + offsetof(full_header, unused) != sizeof *header ||
        header->directory_count != DIRECTORY_COUNT)
        return error_set(error, "is damaged or packed: its header has an unusual size");
    if (header->directories[DIRECTORY_MANAGED].rva)
        return error_set(error, "is managed (.NET) code, which is compiled as it runs");
    if (format_load_config(pe).hybrid_metadata)
        return error_set(error, "is for ARM64EC, and only x86-64 is supported");
    if (header->subsystem <= NATIVE_SUBSYSTEM || header->subsystem > LAST_WINDOWS_SUBSYSTEM)
        return error_set(error,
                         "is a driver or a part of the system, not a Windows program or DLL");
    if (is_packed(pe)) {
        error_set(error, "is packed, or changes its own code");
        return error_hint(error, "give the image as the linker wrote it");
    }
    if (is_go(pe))
        return error_set(error, "was built by Go, whose runtime cannot pass through added code");
    if (pe->size_of_image > LARGEST_IMAGE || pe->file.size > INT32_MAX)
        return error_set(error, "is too large: a hook must be within 2 GiB of its function");
    if (!has_usual_layout(pe))
        return error_set(error,
                         "is damaged or packed: its sections are not laid out as by a linker");
    return check_tables(pe, error);
}
