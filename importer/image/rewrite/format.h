/* The parts of the PE format that only rewriting needs, as Microsoft's "PE Format" page has them.
 */
#ifndef IMAGE_REWRITE_FORMAT_H
#define IMAGE_REWRITE_FORMAT_H

#include "image/pe.h"

enum {
    DIRECTORY_RESOURCES = 2,
    DIRECTORY_SIGNATURE = 4, /* its "RVA" is a place in the file */
    DIRECTORY_RELOCATIONS = 5,
    DIRECTORY_TLS = 9,
    DIRECTORY_LOAD_CONFIG = 10,
    DIRECTORY_BOUND_IMPORTS = 11,
    DIRECTORY_IMPORT_SLOTS = 12,
    DIRECTORY_MANAGED = 14,
    DIRECTORY_COUNT = 16,
};

#define SECTION_WRITABLE 0x80000000U
enum { SECTION_DISCARDABLE = 0x02000000, PAGE_BYTES = 4096, RELOCATION_DIR64 = 10 };

#pragma pack(push, 1)

typedef struct {
    uint32_t signature;
    uint16_t machine, section_count;
    uint32_t time_date_stamp, symbols_offset, symbol_count;
    uint16_t optional_size, flags;
    uint8_t unused[16];
    uint32_t entry_rva, code_rva;
    uint64_t base;
    uint32_t section_alignment, file_alignment, versions[4];
    uint32_t size_of_image, size_of_headers, checksum;
    uint16_t subsystem, dll_flags;
    uint8_t unused_too[36];
    uint32_t directory_count;
    nxp_pe_range directories[DIRECTORY_COUNT];
} full_header;

typedef struct {
    uint32_t lookups_rva, time_date_stamp, forwarders, name_rva, slots_rva;
} import_library;

typedef struct {
    uint64_t data_start, data_end, index, callbacks;
    uint32_t zero_fill, flags;
} tls_directory;

typedef struct {
    uint64_t address, count;
} guard_table;

typedef struct {
    uint32_t size;
    uint8_t unused[124];
    guard_table call_targets;
    uint32_t guard_flags;
    uint8_t unused_too[28];
    guard_table longjmp_targets;
    uint64_t old_dynamic_relocations, hybrid_metadata, unused_three[2];
    uint32_t dynamic_offset;
    uint16_t dynamic_section;
    uint8_t unused_four[34];
    guard_table continuations;
} load_config;

#pragma pack(pop)

typedef ARRAY_OF(uint32_t) rva_list;

/* For an image that format_check has accepted. */
static inline const full_header *format_header(const pe_image *pe)
{
    return (const full_header *)pe->tables.header;
}

static inline uint64_t format_align(uint64_t size, uint32_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

/* Refuses what cannot be hooked safely. The error reads on from the file's name. */
bool format_check(const pe_image *pe, error_info *error);
/* Has failed if the directory lies outside the file. */
byte_cursor format_directory(const pe_image *pe, unsigned index);
/* The RVA of an address, or 0 if that is outside the image. */
uint32_t format_rva_of(const pe_image *pe, uint64_t address);
/* Fields that the image lacks are zero. */
load_config format_load_config(const pe_image *pe);
size_t format_guard_stride(const load_config *config);
byte_cursor format_guard_table(const pe_image *pe, const load_config *config, guard_table table);
/* Adds the places that blocks of relocations name. Fails if they are damaged. */
bool format_read_relocations(byte_cursor blocks, rva_list *places);
/* Adds the places where Windows may change the code as it loads. Fails if they cannot be told. */
bool format_read_dynamic_relocations(const pe_image *pe, rva_list *places);
/* Also drops repeats. */
void format_sort_rvas(rva_list *list);

#endif
