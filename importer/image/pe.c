/* Maps RVAs to a file's bytes for nxp_pe.h, and says what is wrong with a file that is no image. */
#include "image/pe.h"

#include <string.h>

enum { MACHINE_X86 = 0x14c, MACHINE_ARM64 = 0xaa64, SYMBOL_SIZE = 18 };

static const void *at_offset(const nxp_pe *tables, uint64_t offset, uint64_t size)
{
    byte_cursor file = ((const pe_image *)tables)->file;

    cursor_seek(&file, offset);
    return cursor_bytes(&file, size);
}

static const void *at_rva(const nxp_pe *tables, uint64_t rva, uint64_t size)
{
    byte_cursor bytes = pe_bytes_at((const pe_image *)tables, (uint32_t)rva);

    return rva <= UINT32_MAX ? cursor_bytes(&bytes, size) : NULL;
}

static bool refuse_foreign(byte_cursor file, error_info *error)
{
    if (file.size == 0)
        return error_set(error, "is empty");
    if (cursor_u16(&file) == NXP_PE_AMD64)
        error_set(error, "is an object file, not a linked image");
    else if (file.size >= 4 && memcmp(file.data, "\177ELF", 4) == 0)
        error_set(error, "is a Linux (ELF) file, not a Windows image");
    else
        error_set(error, "is not a Windows image");
    return error_hint(error, "give the .exe or .dll that `nxcc -profile` linked");
}

/* A name of over eight bytes is "/N", where N is an offset into the strings after the symbols. */
static void find_long_name(const pe_image *image, pe_section *section)
{
    const nxp_pe_header *header = image->tables.header;
    byte_cursor file = image->file;

    cursor_seek(&file, header->symbols_offset + (uint64_t)header->symbol_count * SYMBOL_SIZE +
                           (uint32_t)strtoul(section->name + 1, NULL, 10));

    size_t room = sizeof section->name - 1, left = cursor_left(&file);

    if (left)
        cursor_read(&file, section->name, left < room ? left : room);
}

static bool parse_section(const nxp_pe_section *header, uint64_t *next_rva, pe_image *image,
                          error_info *error)
{
    pe_section *section = ARRAY_PUSH(&image->sections);
    byte_cursor file = image->file;

    *section = (pe_section){.header_offset = (size_t)((const uint8_t *)header - file.data),
                            .rva = header->rva,
                            .size = header->size ? header->size : header->stored_size,
                            .executable = header->flags & NXP_PE_EXECUTABLE};
    memcpy(section->name, header->name, sizeof header->name);
    if (section->name[0] == '/')
        find_long_name(image, section);
    cursor_seek(&file, header->stored_size ? header->offset : 0);
    section->bytes = cursor_slice(&file, header->stored_size < section->size ? header->stored_size
                                                                             : section->size);
    if (section->bytes.failed)
        return error_set(error, "is cut short or damaged: section %s lies past the end of the file",
                         section->name);
    if (section->rva < *next_rva || (uint64_t)section->rva + section->size > image->size_of_image)
        return error_set(error, "is damaged: section %s overlaps another or leaves the image",
                         section->name);
    *next_rva = (uint64_t)section->rva + section->size;
    return true;
}

bool pe_parse(const void *bytes, size_t size, pe_image *image, error_info *error)
{
    *image = (pe_image){.tables.at = at_rva, .file = cursor_make(bytes, size)};

    nxp_pe_status status = nxp_pe_read_headers(&image->tables, at_offset);
    const nxp_pe_header *header = image->tables.header;
    if (status == NXP_PE_FOREIGN)
        return refuse_foreign(image->file, error);
    if (status == NXP_PE_CUT_SHORT)
        return error_set(error,
                         "is cut short or damaged: its headers run past the end of the file");
    if (status == NXP_PE_OTHER_MACHINE)
        return error_set(error, "is for %s, and only x86-64 is supported",
                         header->machine == MACHINE_X86     ? "32-bit x86"
                         : header->machine == MACHINE_ARM64 ? "ARM64"
                                                            : "another processor");
    if (status != NXP_PE_OK)
        return error_set(error, "is damaged: its optional header is not that of a 64-bit image");
    image->time_date_stamp = header->time_date_stamp;
    image->size_of_image = header->size_of_image;
    for (uint64_t i = 0, next_rva = 0; i < header->section_count; i++)
        if (!parse_section(&image->tables.sections[i], &next_rva, image, error))
            return false;
    if (!nxp_pe_read_functions(&image->tables))
        return error_set(error, "is damaged: its function table lies outside its sections");
    return true;
}

void pe_close(pe_image *image)
{
    ARRAY_FREE(&image->sections);
}

const pe_section *pe_section_named(const pe_image *image, const char *name)
{
    for (size_t i = 0; i < image->sections.count; i++)
        if (strcmp(image->sections.items[i].name, name) == 0)
            return &image->sections.items[i];
    return NULL;
}

byte_cursor pe_section_bytes(const pe_image *image, const char *name)
{
    const pe_section *section = pe_section_named(image, name);

    return section ? section->bytes : cursor_make(NULL, 0);
}

static int compare_section(const void *key, const void *item)
{
    uint32_t rva = *(const uint32_t *)key;
    const pe_section *section = item;

    return rva < section->rva ? -1 : rva - section->rva >= section->size;
}

const pe_section *pe_section_at(const pe_image *image, uint32_t rva)
{
    return ARRAY_FIND(&image->sections, &rva, compare_section);
}

byte_cursor pe_bytes_at(const pe_image *image, uint32_t rva)
{
    const pe_section *section = pe_section_at(image, rva);
    byte_cursor bytes = section ? section->bytes : cursor_make(NULL, 0);

    cursor_seek(&bytes, section ? rva - section->rva : 1);
    return cursor_slice(&bytes, cursor_left(&bytes));
}

static const nxp_pe_function *next_entry(const nxp_pe *tables, const nxp_pe_function *entry)
{
    size_t index = entry ? (size_t)(entry - tables->functions) + 1 : 0;

    return index < tables->function_count ? &tables->functions[index] : NULL;
}

bool pe_function_at(const pe_image *image, uint32_t rva, pe_function *function)
{
    const nxp_pe *tables = &image->tables;
    const nxp_pe_function *entry = nxp_pe_function_before(tables, rva);
    const nxp_pe_unwind *info = nxp_pe_unwind_of(tables, entry);

    if (!info || entry->start_rva != rva || entry->end_rva <= rva)
        return false;
    *function = (pe_function){rva, entry->end_rva, info->prologue_size, 0};
    while ((info = nxp_pe_unwind_of(tables, entry = next_entry(tables, entry))) &&
           info->flags & NXP_PE_CHAINED && entry->start_rva == function->end_rva &&
           entry->end_rva > entry->start_rva)
        function->end_rva = entry->end_rva;
    return true;
}

bool pe_function_around(const pe_image *image, uint32_t rva, pe_function *function)
{
    const nxp_pe *tables = &image->tables;
    const nxp_pe_function *entry = nxp_pe_function_before(tables, rva);
    const nxp_pe_function *next = next_entry(tables, entry);

    if (!entry || rva >= entry->end_rva) {
        *function =
            (pe_function){.start_rva = entry ? entry->end_rva : 0,
                          .end_rva = next && next->start_rva > rva ? next->start_rva : UINT32_MAX};
        return false;
    }

    const nxp_pe_unwind *info = nxp_pe_unwind_of(tables, entry);
    uint32_t start = nxp_pe_function_start(tables, nxp_pe_function_at(tables, rva));
    *function = (pe_function){entry->start_rva, entry->end_rva, info ? info->prologue_size : 0,
                              start ? start : entry->start_rva};
    return true;
}

bool pe_debug_codeview(const pe_image *image, pe_codeview *codeview)
{
    nxp_pe_range place = {0};
    const nxp_pe_codeview *record = nxp_pe_find_codeview(&image->tables, &place);

    *codeview = (pe_codeview){0};
    if (!record)
        return false;

    byte_cursor rest = cursor_make(record + 1, place.size - sizeof *record);
    const char *path = cursor_string(&rest);
    *codeview = (pe_codeview){record->guid, record->age, path ? path : ""};
    return true;
}
