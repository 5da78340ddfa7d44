#include "image.h"

#include "nxp_image.h"

#include <string.h>

enum { PAGE = 4096, LONGEST_STRING = 4096, LONGEST_CHAIN = 32 };

typedef struct {
    char signature[4];
    uint8_t guid[16];
    uint32_t age;
} codeview_record; /* followed by the PDB's path */

void *image_at(remote_image *image, uint64_t rva, uint64_t size)
{
    if (rva > image->size || size > image->size - rva)
        return NULL;
    for (uint64_t page = rva / PAGE; page * PAGE < rva + size; page++) {
        uint64_t end = page;

        while (end * PAGE < rva + size && !image->has_page[end])
            end++;
        if (end == page)
            continue;

        uint8_t *first = image->copy + page * PAGE;
        if (!VirtualAlloc(first, (end - page) * PAGE, MEM_COMMIT, PAGE_READWRITE) ||
            !read_memory(image->process, image->base + page * PAGE, first, (end - page) * PAGE))
            return NULL;
        memset(image->has_page + page, true, end - page);
    }
    return image->copy + rva;
}

static const char *string_at(remote_image *image, uint64_t rva)
{
    for (uint64_t end = rva; end < rva + LONGEST_STRING; end++) {
        const char *c = image_at(image, end, 1);

        if (!c)
            break;
        if (!*c)
            return (const char *)image->copy + rva;
    }
    return NULL;
}

static const codeview_record *find_codeview(remote_image *image, IMAGE_DATA_DIRECTORY table)
{
    const IMAGE_DEBUG_DIRECTORY *entries = image_at(image, table.VirtualAddress, table.Size);

    for (size_t i = 0; entries && i < table.Size / sizeof *entries; i++) {
        const codeview_record *record =
            image_at(image, entries[i].AddressOfRawData, sizeof *record);

        if (entries[i].Type == IMAGE_DEBUG_TYPE_CODEVIEW && record &&
            entries[i].SizeOfData >= sizeof *record && memcmp(record->signature, "RSDS", 4) == 0) {
            image->codeview_rva = entries[i].AddressOfRawData;
            return record;
        }
    }
    return NULL;
}

static IMAGE_DATA_DIRECTORY directory(const IMAGE_NT_HEADERS64 *header, unsigned index)
{
    return index < header->OptionalHeader.NumberOfRvaAndSizes
               ? header->OptionalHeader.DataDirectory[index]
               : (IMAGE_DATA_DIRECTORY){0};
}

static bool identify(remote_image *image, const IMAGE_NT_HEADERS64 *header,
                     nxp_sample_module *identity)
{
    const codeview_record *codeview =
        find_codeview(image, directory(header, IMAGE_DIRECTORY_ENTRY_DEBUG));
    const uint8_t *table = (const uint8_t *)"";
    size_t table_size = 0;

    *identity = (nxp_sample_module){.load_address = image->base,
                                    .time_date_stamp = header->FileHeader.TimeDateStamp,
                                    .size_of_image = image->size};
    if (!(header->FileHeader.Characteristics & IMAGE_FILE_DLL))
        identity->flags |= NXP_MODULE_PROGRAM;
    if (codeview) {
        identity->flags |= NXP_MODULE_CODEVIEW;
        memcpy(identity->guid, codeview->guid, sizeof identity->guid);
        identity->age = codeview->age;
    }
    for (uint32_t i = 0; i < image->section_count; i++) {
        if (!image_section_is(&image->sections[i], NXP_IMAGE_SECTION))
            continue;
        identity->flags |= NXP_MODULE_INSTRUMENTED;
        table_size = image->sections[i].Misc.VirtualSize;
        table = image_at(image, image->sections[i].VirtualAddress, table_size);
        break;
    }
    if (table)
        identity->build_id = nxp_build_id(identity->time_date_stamp, image->size,
                                          codeview ? codeview->guid : NULL, table, table_size);
    return table;
}

bool image_open(remote_image *image, HANDLE process, uint64_t base, nxp_sample_module *identity)
{
    IMAGE_DOS_HEADER stub;
    IMAGE_NT_HEADERS64 header;

    *image = (remote_image){.process = process, .base = base};
    if (!read_memory(process, base, &stub, sizeof stub) || stub.e_magic != IMAGE_DOS_SIGNATURE ||
        !read_memory(process, base + (uint32_t)stub.e_lfanew, &header, sizeof header) ||
        header.Signature != IMAGE_NT_SIGNATURE ||
        header.OptionalHeader.Magic != IMAGE_NT_OPTIONAL_HDR64_MAGIC)
        return false;
    image->header_rva = (uint32_t)stub.e_lfanew;
    image->size = header.OptionalHeader.SizeOfImage;
    image->copy = VirtualAlloc(NULL, image->size, MEM_RESERVE, PAGE_READWRITE);
    image->has_page = allocate(image->size / PAGE + 1, sizeof *image->has_page);
    image->function_table = directory(&header, IMAGE_DIRECTORY_ENTRY_EXCEPTION);
    image->export_table = directory(&header, IMAGE_DIRECTORY_ENTRY_EXPORT);
    if (!image->copy || !image_at(image, image->header_rva, sizeof header))
        return false;
    image->section_count = header.FileHeader.NumberOfSections;
    image->sections = image_at(image,
                               image->header_rva + offsetof(IMAGE_NT_HEADERS64, OptionalHeader) +
                                   header.FileHeader.SizeOfOptionalHeader,
                               image->section_count * sizeof *image->sections);
    return image->sections && identify(image, &header, identity);
}

void image_close(remote_image *image)
{
    if (image->copy)
        VirtualFree(image->copy, 0, MEM_RELEASE);
    free(image->layouts);
    free(image->exports);
    free(image->has_page);
}

bool image_is_unchanged(const remote_image *image)
{
    /* The GUID tells builds apart. Without one, the header has the time of the link. */
    uint8_t bytes[sizeof(IMAGE_NT_HEADERS64)];
    uint32_t rva = image->codeview_rva ? image->codeview_rva : image->header_rva;
    size_t size = image->codeview_rva ? sizeof(codeview_record) : sizeof bytes;

    return read_memory(image->process, image->base + rva, bytes, size) &&
           memcmp(bytes, image->copy + rva, size) == 0;
}

const char *image_pdb_path(remote_image *image)
{
    const char *path =
        image->codeview_rva ? string_at(image, image->codeview_rva + sizeof(codeview_record)) : "";

    return path ? path : "";
}

const IMAGE_SECTION_HEADER *image_section_at(const remote_image *image, uint32_t rva)
{
    for (uint32_t i = 0; i < image->section_count; i++)
        if (rva - image->sections[i].VirtualAddress < image->sections[i].Misc.VirtualSize)
            return &image->sections[i];
    return NULL;
}

bool image_section_is(const IMAGE_SECTION_HEADER *section, const char *name)
{
    return section && strncmp((const char *)section->Name, name, sizeof section->Name) == 0;
}

/* In `count` items that begin with a 32-bit RVA and are sorted by it, the last at or before `rva`.
 */
static void *item_before(void *items, size_t count, size_t item_size, uint32_t rva)
{
    size_t low = 0, high = items ? count : 0;

    while (low < high) {
        size_t middle = (low + high) / 2;

        if (*(const uint32_t *)((char *)items + middle * item_size) <= rva)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? (char *)items + (low - 1) * item_size : NULL;
}

RUNTIME_FUNCTION *image_function_before(remote_image *image, uint32_t rva)
{
    IMAGE_DATA_DIRECTORY table = image->function_table;

    if (!image->functions)
        image->functions = image_at(image, table.VirtualAddress, table.Size);
    return item_before(image->functions, table.Size / sizeof(RUNTIME_FUNCTION),
                       sizeof(RUNTIME_FUNCTION), rva);
}

RUNTIME_FUNCTION *image_function_at(remote_image *image, uint32_t rva)
{
    RUNTIME_FUNCTION *entry = image_function_before(image, rva);

    if (!entry || rva >= entry->EndAddress)
        return NULL;
    if (entry->UnwindData & RUNTIME_FUNCTION_INDIRECT)
        return image_at(image, entry->UnwindData - RUNTIME_FUNCTION_INDIRECT, sizeof *entry);
    return entry;
}

const unwind_info *image_unwind_info(remote_image *image, const RUNTIME_FUNCTION *entry)
{
    return entry->UnwindData % 4 ? NULL : image_at(image, entry->UnwindData, sizeof(unwind_info));
}

uint32_t image_function_start(remote_image *image, const RUNTIME_FUNCTION *entry)
{
    for (int links = 0; entry && links < LONGEST_CHAIN; links++) {
        const unwind_info *info = image_unwind_info(image, entry);
        uint64_t size = info ? sizeof *info + (info->code_count + 1U) / 2 * 4 : 0;

        if (!info || !image_at(image, entry->UnwindData, size))
            break;
        if (!(info->flags & UNW_FLAG_CHAININFO))
            return entry->BeginAddress;
        entry = image_at(image, entry->UnwindData + size, sizeof *entry);
    }
    return 0;
}

/* Of the names for one address, the first is kept: memcpy before memmove, NtClose before ZwClose,
 * and either before one with an underscore. */
static int compare_exports(const void *first, const void *second)
{
    const image_export *a = first, *b = second;

    if (a->rva != b->rva)
        return a->rva < b->rva ? -1 : 1;
    if ((a->name[0] == '_') != (b->name[0] == '_'))
        return a->name[0] == '_' ? 1 : -1;
    return strcmp(a->name, b->name);
}

static void read_exports(remote_image *image)
{
    IMAGE_DATA_DIRECTORY place = image->export_table;
    const IMAGE_EXPORT_DIRECTORY *table = image_at(image, place.VirtualAddress, place.Size);
    const uint32_t *rvas = NULL, *names = NULL;
    const uint16_t *ordinals = NULL;
    uint32_t count = 0;

    if (table && place.Size >= sizeof *table) {
        rvas = image_at(image, table->AddressOfFunctions, table->NumberOfFunctions * 4ULL);
        names = image_at(image, table->AddressOfNames, table->NumberOfNames * 4ULL);
        ordinals = image_at(image, table->AddressOfNameOrdinals, table->NumberOfNames * 2ULL);
    }

    uint32_t named = rvas && names && ordinals ? table->NumberOfNames : 0;
    image->exports = allocate(named, sizeof *image->exports);
    for (uint32_t i = 0; i < named; i++) {
        uint32_t rva = ordinals[i] < table->NumberOfFunctions ? rvas[ordinals[i]] : 0;
        const IMAGE_SECTION_HEADER *section = image_section_at(image, rva);
        const char *name = string_at(image, names[i]);
        bool is_forwarded = rva - place.VirtualAddress < place.Size;

        if (name && section && section->Characteristics & IMAGE_SCN_MEM_EXECUTE && !is_forwarded)
            image->exports[count++] = (image_export){.rva = rva, .name = name};
    }
    qsort(image->exports, count, sizeof *image->exports, compare_exports);
    for (uint32_t i = 0; i < count; i++)
        if (i == 0 || image->exports[i].rva != image->exports[image->export_count - 1].rva)
            image->exports[image->export_count++] = image->exports[i];
}

image_export *image_export_before(remote_image *image, uint32_t rva)
{
    if (!image->exports)
        read_exports(image);
    return item_before(image->exports, image->export_count, sizeof *image->exports, rva);
}
