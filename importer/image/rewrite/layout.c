/* Lays the copy out as a file.
 *
 * The added sections go before whatever followed the original's last one, so that such data can
 * still be found from the end of the file or from the end of the sections. If the header must grow,
 * all else moves in the file, though not in memory. */
#include "image/rewrite/copy.h"

#include "support/memory.h"

#include <string.h>

enum { MOST_SECTIONS = 96, CHECKS_INTEGRITY = 0x80 };

void copy_begin(hooked_copy *copy, const pe_image *original, const char *original_path)
{
    uint64_t hash = nxp_hash(0, original->file.data, original->file.size);

    *copy = (hooked_copy){.original = original, .header = *format_header(original)};
    buffer_append(&copy->file, original->file.data, original->file.size);
    buffer_append(&copy->tables, &hash, sizeof hash);
    buffer_append(&copy->tables, original_path, strlen(original_path) + 1);
}

void *copy_at(hooked_copy *copy, uint32_t rva, size_t size)
{
    const uint8_t *bytes = copy->original->tables.at(&copy->original->tables, rva, size);

    if (bytes && size)
        return copy->file.data + (bytes - copy->original->file.data);
    for (size_t i = 0; i < copy->sections.count; i++) {
        copy_section *section = &copy->sections.items[i];

        if (rva >= section->rva && (uint64_t)rva - section->rva + size <= section->bytes.size)
            return section->bytes.data + (rva - section->rva);
    }
    return NULL;
}

uint32_t copy_next_rva(const hooked_copy *copy)
{
    const pe_section *own = &copy->original->sections.items[copy->original->sections.count - 1];
    const copy_section *added =
        copy->sections.count ? &copy->sections.items[copy->sections.count - 1] : NULL;

    return (uint32_t)format_align(added ? added->rva + added->size : own->rva + own->size,
                                  copy->header.section_alignment);
}

void copy_add_section(hooked_copy *copy, const char *name, uint32_t flags, byte_buffer *bytes)
{
    copy_section section = {
        .rva = copy_next_rva(copy), .size = (uint32_t)bytes->size, .flags = flags, .bytes = *bytes};

    memcpy(section.name, name, strlen(name));
    *ARRAY_PUSH(&copy->sections) = section;
    *bytes = (byte_buffer){0};
}

static void pad(byte_buffer *buffer, uint32_t alignment)
{
    size_t size = format_align(buffer->size, alignment) - buffer->size;

    memset(buffer_extend(buffer, size), 0, size);
}

uint32_t copy_add_table(hooked_copy *copy, const void *bytes, size_t size)
{
    pad(&copy->tables, sizeof(uint64_t));
    buffer_append(&copy->tables, bytes, size);
    return (uint32_t)(copy->tables.size - size);
}

/* How the original's file offsets change. */
typedef struct {
    size_t sections_end, header_growth, added_size;
} file_shift;

static uint32_t shifted(const file_shift *shift, uint32_t offset)
{
    size_t added = offset >= shift->sections_end ? shift->added_size : 0;

    return offset ? (uint32_t)(offset + shift->header_growth + added) : 0;
}

static size_t find_sections_end(const hooked_copy *copy)
{
    const pe_image *pe = copy->original;
    uint64_t end = copy->header.size_of_headers;

    for (size_t i = 0; i < pe->sections.count; i++) {
        const nxp_pe_section *section = &pe->tables.sections[i];

        if (section->stored_size && (uint64_t)section->offset + section->stored_size > end)
            end = (uint64_t)section->offset + section->stored_size;
    }
    return end < pe->file.size ? end : pe->file.size;
}

static size_t size_without_signature(const hooked_copy *copy, size_t sections_end)
{
    nxp_pe_range signature = copy->header.directories[DIRECTORY_SIGNATURE];

    return signature.rva >= sections_end &&
                   (uint64_t)signature.rva + signature.size == copy->file.size
               ? signature.rva
               : copy->file.size;
}

static void shift_debug_records(hooked_copy *copy, const file_shift *shift)
{
    nxp_pe_range table = copy->header.directories[NXP_PE_DEBUG];
    nxp_pe_debug *records = copy_at(copy, table.rva, table.size);

    for (size_t i = 0; records && i < table.size / sizeof *records; i++)
        records[i].offset = shifted(shift, records[i].offset);
}

static void finish_header(hooked_copy *copy, const file_shift *shift)
{
    full_header *header = &copy->header;

    header->section_count += (uint16_t)copy->sections.count;
    header->symbols_offset = shifted(shift, header->symbols_offset);
    header->size_of_image = copy_next_rva(copy);
    header->size_of_headers += (uint32_t)shift->header_growth;
    header->checksum = 0;
    header->dll_flags &= (uint16_t)~CHECKS_INTEGRITY;
    header->directories[DIRECTORY_SIGNATURE] = (nxp_pe_range){0};
    header->directories[DIRECTORY_BOUND_IMPORTS] = (nxp_pe_range){0}; /* it lay in the header */
}

bool copy_write(hooked_copy *copy, byte_buffer *file, error_info *error)
{
    const pe_image *pe = copy->original;
    size_t own_count = pe->sections.count, count = own_count + copy->sections.count;
    size_t table = pe->sections.items[0].header_offset, old_size = copy->header.size_of_headers;
    uint32_t alignment = copy->header.file_alignment;
    size_t new_size = format_align(table + count * sizeof(nxp_pe_section), alignment);
    file_shift shift = {find_sections_end(copy), new_size > old_size ? new_size - old_size : 0, 0};
    size_t file_end = size_without_signature(copy, shift.sections_end);
    uint64_t offset = format_align(shift.sections_end + shift.header_growth, alignment);
    ARRAY_OF(nxp_pe_section) headers = {0};

    if (count > MOST_SECTIONS || old_size + shift.header_growth > pe->sections.items[0].rva)
        return error_set(error, "has no room in its header for more sections");
    ARRAY_RESIZE(&headers, count);
    for (size_t i = own_count; i < count; i++) {
        const copy_section *added = &copy->sections.items[i - own_count];
        uint32_t stored_size = (uint32_t)format_align(added->bytes.size, alignment);

        headers.items[i] = (nxp_pe_section){
            .size = added->size, added->rva, stored_size, (uint32_t)offset, .flags = added->flags};
        memcpy(headers.items[i].name, added->name, sizeof added->name);
        offset += stored_size;
    }
    shift.added_size = offset - shift.sections_end - shift.header_growth;
    for (size_t i = 0; i < own_count; i++) {
        headers.items[i] = pe->tables.sections[i];
        headers.items[i].offset =
            headers.items[i].stored_size ? shifted(&shift, headers.items[i].offset) : 0;
    }
    shift_debug_records(copy, &shift);
    finish_header(copy, &shift);

    buffer_append(file, copy->file.data, old_size);
    memset(buffer_extend(file, shift.header_growth), 0, shift.header_growth);
    memcpy(file->data + pe->tables.header_offset, &copy->header, sizeof copy->header);
    memcpy(file->data + table, headers.items, count * sizeof *headers.items);
    buffer_append(file, copy->file.data + old_size, shift.sections_end - old_size);
    pad(file, alignment);
    for (size_t i = 0; i < copy->sections.count; i++) {
        buffer_append(file, copy->sections.items[i].bytes.data, copy->sections.items[i].bytes.size);
        pad(file, alignment);
    }
    buffer_append(file, copy->file.data + shift.sections_end, file_end - shift.sections_end);
    ARRAY_FREE(&headers);
    return true;
}

void copy_free(hooked_copy *copy)
{
    for (size_t i = 0; i < copy->sections.count; i++)
        buffer_free(&copy->sections.items[i].bytes);
    for (size_t i = 0; i < copy->procedures.count; i++)
        free(copy->procedures.items[i].name);
    ARRAY_FREE(&copy->sections);
    ARRAY_FREE(&copy->procedures);
    ARRAY_FREE(&copy->relocations);
    ARRAY_FREE(&copy->sites);
    ARRAY_FREE(&copy->table_links);
    ARRAY_FREE(&copy->functions);
    buffer_free(&copy->file);
    buffer_free(&copy->stubs);
    buffer_free(&copy->exit_gates);
    buffer_free(&copy->tables);
}
