/* Reads the tables of a PE32+ image, for the sampler from a live process and for the importer from
 * a file. Nothing in it is trusted, and nothing need be aligned.
 *
 * The layouts are those of Microsoft's "PE Format" and "x64 exception handling" pages. */
#ifndef NXP_PE_H
#define NXP_PE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h> /* NOLINT(readability-duplicate-include): a false alarm under -fms-extensions */

enum { NXP_PE_EXPORTS = 0, NXP_PE_IMPORTS = 1, NXP_PE_FUNCTIONS = 3, NXP_PE_DEBUG = 6 };
enum { NXP_PE_AMD64 = 0x8664, NXP_PE_DLL = 0x2000, NXP_PE_EXECUTABLE = 0x20000000 };
enum { NXP_PE_CHAINED = 4 };

#pragma pack(push, 1)

typedef struct nxp_pe_header {
    uint32_t signature;
    uint16_t machine, section_count;
    uint32_t time_date_stamp, symbols_offset, symbol_count;
    uint16_t optional_size, flags;
    uint16_t magic; /* the optional header begins here */
    uint8_t unused[54];
    uint32_t size_of_image;
    uint8_t unused_too[48];
    uint32_t directory_count;
} nxp_pe_header;

typedef struct nxp_pe_range {
    uint32_t rva, size;
} nxp_pe_range;

typedef struct nxp_pe_section {
    char name[8];
    uint32_t size, rva, stored_size, offset, unused[2];
    uint16_t relocation_count, line_count;
    uint32_t flags;
} nxp_pe_section;

typedef struct nxp_pe_function {
    uint32_t start_rva, end_rva, unwind_rva;
} nxp_pe_function;

/* Followed by two-byte codes, padded to four bytes, and if chained by the entry that it continues.
 */
typedef struct nxp_pe_unwind {
    uint8_t version : 3, flags : 5;
    uint8_t prologue_size, code_count;
    uint8_t frame_register : 4, frame_offset : 4;
} nxp_pe_unwind;

typedef struct nxp_pe_debug {
    uint32_t unused[3], type, size, rva, offset;
} nxp_pe_debug;

/* Followed by the PDB's path. */
typedef struct nxp_pe_codeview {
    uint32_t signature;
    uint8_t guid[16];
    uint32_t age;
} nxp_pe_codeview;

typedef struct nxp_pe_exports {
    uint32_t unused[5], address_count, name_count, addresses_rva, names_rva, ordinals_rva;
} nxp_pe_exports;

#pragma pack(pop)

/* The first member of its owner, so that a source can find the rest. */
typedef struct nxp_pe nxp_pe;
/* Returns bytes that stay valid, or NULL unless the image has all of them. */
typedef const void *nxp_pe_source(const nxp_pe *pe, uint64_t place, uint64_t size);

struct nxp_pe {
    nxp_pe_source *at; /* by RVA */
    uint32_t header_offset;
    const nxp_pe_header *header;
    const nxp_pe_section *sections;
    nxp_pe_range directories[NXP_PE_DEBUG + 1];
    const nxp_pe_function *functions;
    size_t function_count;
};

typedef enum nxp_pe_status {
    NXP_PE_OK,
    NXP_PE_FOREIGN,
    NXP_PE_CUT_SHORT,
    NXP_PE_OTHER_MACHINE,
    NXP_PE_DAMAGED,
} nxp_pe_status;

/* Gives 0 for bytes that are missing. */
static inline uint32_t nxp_pe_number(const void *bytes, size_t size)
{
    uint32_t number = 0;

    if (bytes)
        __builtin_memcpy(&number, bytes, size);
    return number;
}

/* The headers have the same places in a file as in memory. */
static inline nxp_pe_status nxp_pe_read_headers(nxp_pe *pe, nxp_pe_source *headers)
{
    enum { MZ = 0x5A4D, HEADER_POINTER = 0x3C, SIGNATURE = 0x4550, PE32_PLUS = 0x20B };
    const void *pointer = headers(pe, HEADER_POINTER, 4);
    uint64_t start = pe->header_offset = nxp_pe_number(pointer, 4);
    const nxp_pe_header *header = headers(pe, start, offsetof(nxp_pe_header, magic));

    if (nxp_pe_number(headers(pe, 0, 2), 2) != MZ ||
        (pointer && header && header->signature != SIGNATURE))
        return NXP_PE_FOREIGN;
    if (!pointer || !header)
        return NXP_PE_CUT_SHORT;

    size_t size = offsetof(nxp_pe_header, magic) + header->optional_size;
    if (!headers(pe, start, size + header->section_count * sizeof *pe->sections))
        return NXP_PE_CUT_SHORT;
    pe->header = header;
    pe->sections = (const nxp_pe_section *)((const char *)header + size);
    if (header->machine != NXP_PE_AMD64)
        return NXP_PE_OTHER_MACHINE;
    if (size < sizeof *header || header->magic != PE32_PLUS)
        return NXP_PE_DAMAGED;
    for (size_t i = 0; i < header->directory_count && i <= NXP_PE_DEBUG; i++) {
        if (size < sizeof *header + (i + 1) * sizeof(nxp_pe_range))
            return NXP_PE_DAMAGED;
        pe->directories[i] = ((const nxp_pe_range *)(header + 1))[i];
    }
    return NXP_PE_OK;
}

/* For when `at` works. Returns false if the image has a function table that cannot be read. */
static inline bool nxp_pe_read_functions(nxp_pe *pe)
{
    nxp_pe_range table = pe->directories[NXP_PE_FUNCTIONS];

    pe->functions = pe->at(pe, table.rva, table.size);
    pe->function_count = pe->functions ? table.size / sizeof *pe->functions : 0;
    return pe->functions || !table.size;
}

/* Of `count` items that begin with an RVA and are sorted by it, the number at or before `rva`. */
static inline size_t nxp_pe_rank(const void *items, size_t count, size_t item_size, uint32_t rva)
{
    size_t low = 0;

    while (low < count) {
        size_t middle = low + (count - low) / 2;

        if (nxp_pe_number((const char *)items + middle * item_size, 4) <= rva)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* The last entry that starts at or before `rva`, or NULL. It need not cover it. */
static inline const nxp_pe_function *nxp_pe_function_before(const nxp_pe *pe, uint32_t rva)
{
    size_t rank = nxp_pe_rank(pe->functions, pe->function_count, sizeof *pe->functions, rva);

    return rank ? &pe->functions[rank - 1] : NULL;
}

/* The entry that has the unwind data for `rva`, or NULL. An odd address refers to another entry. */
static inline const nxp_pe_function *nxp_pe_function_at(const nxp_pe *pe, uint32_t rva)
{
    const nxp_pe_function *entry = nxp_pe_function_before(pe, rva);

    if (!entry || rva >= entry->end_rva)
        return NULL;
    return entry->unwind_rva % 2 ? pe->at(pe, entry->unwind_rva - 1, sizeof *entry) : entry;
}

/* NULL if the entry is, or its data is bad. */
static inline const nxp_pe_unwind *nxp_pe_unwind_of(const nxp_pe *pe, const nxp_pe_function *entry)
{
    return !entry || entry->unwind_rva % 4 ? NULL
                                           : pe->at(pe, entry->unwind_rva, sizeof(nxp_pe_unwind));
}

/* Where the function starts that `entry` is a part of, or 0 if its unwind data is bad. Asks the
 * source for all of that data. */
static inline uint32_t nxp_pe_function_start(const nxp_pe *pe, const nxp_pe_function *entry)
{
    enum { LONGEST_CHAIN = 32 };

    for (int links = 0; links < LONGEST_CHAIN; links++) {
        const nxp_pe_unwind *info = nxp_pe_unwind_of(pe, entry);
        uint64_t size = info ? sizeof *info + (info->code_count + 1U) / 2 * sizeof(uint32_t) : 0;

        if (!info || !pe->at(pe, entry->unwind_rva, size))
            break;
        if (!(info->flags & NXP_PE_CHAINED))
            return entry->start_rva;
        entry = pe->at(pe, entry->unwind_rva + size, sizeof *entry);
    }
    return 0;
}

/* The first CodeView record and its place, or NULL. */
static inline const nxp_pe_codeview *nxp_pe_find_codeview(const nxp_pe *pe, nxp_pe_range *place)
{
    enum { CODEVIEW = 2, RSDS = 0x53445352 };
    nxp_pe_range table = pe->directories[NXP_PE_DEBUG];
    const nxp_pe_debug *entries = pe->at(pe, table.rva, table.size);

    for (size_t i = 0; entries && i < table.size / sizeof *entries; i++) {
        const nxp_pe_codeview *record =
            entries[i].type == CODEVIEW ? pe->at(pe, entries[i].rva, entries[i].size) : NULL;

        if (record && entries[i].size >= sizeof *record && record->signature == RSDS) {
            *place = (nxp_pe_range){entries[i].rva, entries[i].size};
            return record;
        }
    }
    return NULL;
}

/* Gives the export that has the Nth name. Returns false after the last. `rva` is 0 if it is bad. */
static inline bool nxp_pe_export(const nxp_pe *pe, uint64_t index, uint32_t *rva,
                                 uint32_t *name_rva)
{
    nxp_pe_range place = pe->directories[NXP_PE_EXPORTS];
    const nxp_pe_exports *table = pe->at(pe, place.rva, sizeof *table);

    if (!table || place.size < sizeof *table || index >= table->name_count)
        return false;

    const void *name = pe->at(pe, table->names_rva + index * 4, 4);
    const void *ordinal = pe->at(pe, table->ordinals_rva + index * 2, 2);
    uint64_t number = nxp_pe_number(ordinal, 2);
    *name_rva = nxp_pe_number(name, 4);
    *rva = number < table->address_count
               ? nxp_pe_number(pe->at(pe, table->addresses_rva + number * 4, 4), 4)
               : 0;
    return name && ordinal;
}

#endif
