/* LLVM's symbolizer takes any PDB that has the right name, so the match is checked here.
 *
 * The layout of a PDB is that of LLVM's page "The PDB File Format". */
#include "image/debug_file.h"

#include "image/host_path.h"
#include "image/search.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"

#include <string.h>

enum { STREAM_INFO = 1, STREAM_DBI = 3, CHUNK_BYTES = 1 << 16 };

typedef struct {
    FILE *file;
    uint32_t block_size, map_block;
} msf_file;

/* What cannot be read is 0. */
static void read_at(FILE *file, uint64_t offset, void *out, size_t size)
{
    if (!file_seek(file, offset) || fread(out, 1, size, file) != size)
        memset(out, 0, size);
}

static uint32_t word_at(FILE *file, uint64_t offset)
{
    uint32_t word;

    read_at(file, offset, &word, sizeof word);
    return word;
}

/* The directory is a count of streams, their sizes, and then the blocks of each. */
static uint32_t directory_word(const msf_file *msf, uint64_t index)
{
    uint64_t size = msf->block_size, offset = index * 4;
    uint32_t block = word_at(msf->file, msf->map_block * size + offset / size * 4);

    return word_at(msf->file, block * size + offset % size);
}

static uint64_t stream_offset(const msf_file *msf, uint32_t stream)
{
    uint64_t index = 1 + (uint64_t)directory_word(msf, 0);

    for (uint32_t earlier = 0; earlier < stream; earlier++) {
        uint64_t size = directory_word(msf, 1 + earlier);

        if (size != UINT32_MAX)
            index += (size + msf->block_size - 1) / msf->block_size;
    }
    return (uint64_t)directory_word(msf, index) * msf->block_size;
}

/* Tools that edit a PDB raise the age in its first stream. The image's is that of the DBI one. */
static bool pdb_matches(FILE *file, const pe_codeview *wanted)
{
    static const char signature[] = "Microsoft C/C++ MSF 7.00\r\n";
    msf_file msf = {file, word_at(file, 32), word_at(file, 52)};
    char magic[sizeof signature - 1];
    uint8_t guid[16];

    read_at(file, 0, magic, sizeof magic);
    if (memcmp(magic, signature, sizeof magic) != 0 || msf.block_size == 0)
        return false;
    read_at(file, stream_offset(&msf, STREAM_INFO) + 12, guid, sizeof guid);
    return memcmp(guid, wanted->guid, sizeof guid) == 0 &&
           word_at(file, stream_offset(&msf, STREAM_DBI) + 8) == wanted->age;
}

static uint32_t crc32_of(FILE *file)
{
    uint8_t *chunk = memory_alloc(CHUNK_BYTES, 1);
    uint32_t table[256], crc = UINT32_MAX;

    for (uint32_t i = 0; i < COUNT_OF(table); i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xEDB88320U : 0);
    }
    while (!feof(file) && !ferror(file)) {
        size_t size = fread(chunk, 1, CHUNK_BYTES, file);

        for (size_t i = 0; i < size; i++)
            crc = crc >> 8 ^ table[(crc ^ chunk[i]) & 0xff];
    }
    free(chunk);
    return ~crc;
}

/* Checks a PDB against `codeview`, or with none any file against `crc`. */
static debug_file search(const char *recorded, const char *image_path, const string_list *folders,
                         const pe_codeview *codeview, uint32_t crc)
{
    debug_file found = {DEBUG_MISSING, host_path_of(recorded), text_copy(path_name(recorded))};
    string_list places = {0}, beside = {0};

    strings_add_owned(&beside, path_folder(image_path));
    search_add_places(&places, &beside, recorded);
    strings_add(&places, found.path);
    search_add_places(&places, folders, recorded);
    for (size_t i = 0; i < places.count && found.kind < DEBUG_INSIDE; i++) {
        error_info ignored = {0};
        file_info info;
        FILE *file = NULL;

        if (!file_stat(places.items[i], &info, &ignored) || !info.is_regular ||
            !file_open(places.items[i], "rb", &file, &ignored))
            continue;

        bool matches = codeview ? pdb_matches(file, codeview) : crc32_of(file) == crc;

        fclose(file);
        if (matches || found.kind == DEBUG_MISSING) {
            free(found.path);
            found.path = path_absolute(places.items[i]);
            found.kind = !matches ? DEBUG_MISMATCH : codeview ? DEBUG_PDB : DEBUG_LINKED;
        }
    }
    strings_free(&beside);
    strings_free(&places);
    return found;
}

debug_file debug_file_find(const pe_image *image, const char *image_path,
                           const string_list *folders)
{
    const pe_section *link = pe_section_named(image, ".gnu_debuglink");
    pe_codeview codeview;

    if (pe_debug_codeview(image, &codeview) && *codeview.pdb_path)
        return search(codeview.pdb_path, image_path, folders, &codeview, 0);
    if (link) {
        byte_cursor bytes = link->bytes;
        const char *name = cursor_string(&bytes);

        cursor_seek(&bytes, (bytes.offset + 3) / 4 * 4);

        uint32_t crc = cursor_u32(&bytes);

        if (!bytes.failed)
            return search(name, image_path, folders, NULL, crc);
    }
    return (debug_file){.kind = pe_section_named(image, ".debug_info") ? DEBUG_INSIDE : DEBUG_NONE};
}

void debug_file_free(debug_file *file)
{
    free(file->path);
    free(file->name);
    *file = (debug_file){0};
}
