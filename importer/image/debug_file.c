/* Looks where Microsoft's debuggers look for a PDB, and where GDB looks for a separate debug file,
 * and takes only the one of this very build. */
#include "image/debug_file.h"

#include "image/host_path.h"
#include "image/search.h"
#include "nxp_image.h"
#include "support/file.h"
#include "support/memory.h"
#include "support/path.h"

#include <string.h>

#define GDB_FOLDER "/usr/lib/debug"

static uint32_t crc32_of(FILE *file)
{
    uint8_t chunk[1 << 16];
    uint32_t table[256], crc = UINT32_MAX;

    for (uint32_t i = 0; i < COUNT_OF(table); i++) {
        table[i] = i;
        for (int bit = 0; bit < 8; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xEDB88320U : 0);
    }
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, file)) > 0;)
        for (size_t i = 0; i < size; i++)
            crc = crc >> 8 ^ table[(crc ^ chunk[i]) & 0xff];
    return ~crc;
}

/* As both kinds of debugger spell it: the first three fields are little-endian numbers. */
static void append_guid(byte_buffer *text, const uint8_t *guid, bool is_upper)
{
    static const uint8_t order[] = {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};

    for (size_t i = 0; i < COUNT_OF(order); i++)
        buffer_printf(text, is_upper ? "%02X" : "%02x", guid[order[i]]);
}

static void add_pdb_places(string_list *places, const pe_codeview *codeview, const char *image_path,
                           const string_list *folders)
{
    string_list beside = {0}, roots = {0};
    byte_buffer key = {0};

    strings_add_owned(&beside, path_folder(image_path));
    search_add_places(places, &beside, codeview->pdb_path);
    strings_add_owned(places, host_path_of(codeview->pdb_path));
    strings_add_all(&roots, folders);
    search_add_symbol_path(&roots);
    append_guid(&key, codeview->guid, true);
    buffer_printf(&key, "%X", (unsigned)codeview->age);
    search_add_symbol_places(places, &roots, codeview->pdb_path, image_path, key.data);
    buffer_free(&key);
    strings_free(&roots);
    strings_free(&beside);
}

static void add_link_places(string_list *places, const char *name, const char *image_path,
                            const string_list *folders)
{
    char *full = path_absolute(image_path), *home = path_folder(full);
    const char *below = home + (*home && home[1] == ':' ? 2 : 0); /* without its drive */
    string_list roots = {0};

    strings_add(&roots, home);
    strings_addf(&roots, "%s/.debug", home);
    for (size_t i = 0; i < folders->count; i++) {
        strings_add(&roots, folders->items[i]);
        strings_addf(&roots, "%s%s", folders->items[i], below);
    }
    strings_addf(&roots, GDB_FOLDER "%s", below);
    search_add_places(places, &roots, name);
    strings_add_owned(places, host_path_of(name));
    strings_free(&roots);
    free(home);
    free(full);
}

/* Checks a PDB against `codeview`, or with none any file against `crc`. */
static debug_kind check_place(const char *path, const pe_codeview *codeview, uint32_t crc,
                              source_checksums *checksums)
{
    file_info info;
    FILE *file = NULL;

    if (!file_stat(path, &info, IGNORE_ERROR) || !info.is_regular)
        return DEBUG_MISSING;
    if (!file_open(path, "rb", &file, IGNORE_ERROR))
        return DEBUG_UNREADABLE;

    debug_kind kind = codeview                ? pdb_read(file, info.size, codeview, checksums)
                      : crc32_of(file) == crc ? DEBUG_LINKED
                                              : DEBUG_MISMATCH;

    fclose(file);
    return kind;
}

static debug_file search(const char *recorded, const string_list *places,
                         const pe_codeview *codeview, uint32_t crc)
{
    debug_file found = {DEBUG_MISSING, host_path_of(recorded),
                        .name = text_copy(path_name(recorded))};

    for (size_t i = 0; i < places->count && found.kind < DEBUG_INSIDE; i++) {
        debug_kind kind = check_place(places->items[i], codeview, crc, &found.checksums);

        if (kind > found.kind) {
            free(found.path);
            found.path = path_absolute(places->items[i]);
            found.kind = kind;
        }
    }
    return found;
}

/* The file's name is the build's id, so there is nothing more to check. */
static char *find_by_build_id(const uint8_t *guid, const string_list *folders)
{
    byte_buffer id = {0};
    char *path = NULL;

    append_guid(&id, guid, false);
    for (size_t i = 0; !path && i <= folders->count; i++) {
        char *place =
            text_format("%s/.build-id/%.2s/%s.debug",
                        i < folders->count ? folders->items[i] : GDB_FOLDER, id.data, id.data + 2);

        path = file_exists(place) ? path_absolute(place) : NULL;
        free(place);
    }
    buffer_free(&id);
    return path;
}

static void add_linked_checksums(debug_file *debug)
{
    byte_buffer bytes = {0};
    pe_image linked = {0};

    /* Such a file has no function table, so it fails as an image once its sections are known. */
    if (file_read(debug->path, &bytes, IGNORE_ERROR))
        pe_parse(buffer_text(&bytes), bytes.size, &linked, IGNORE_ERROR);
    dwarf_add_checksums(&linked, &debug->checksums);
    pe_close(&linked);
    buffer_free(&bytes);
}

static debug_file find_from(const pe_image *image, const char *image_path,
                            const string_list *folders)
{
    byte_cursor link_bytes = pe_section_bytes(image, ".gnu_debuglink");
    const char *link_name = cursor_string(&link_bytes);
    debug_file found = {.kind = pe_section_named(image, ".debug_info") ? DEBUG_INSIDE : DEBUG_NONE};
    string_list places = {0};
    pe_codeview codeview;
    bool has_id = pe_debug_codeview(image, &codeview);

    cursor_seek(&link_bytes, (link_bytes.offset + 3) / 4 * 4);

    uint32_t crc = cursor_u32(&link_bytes);

    if (has_id && *codeview.pdb_path) {
        add_pdb_places(&places, &codeview, image_path, folders);
        found = search(codeview.pdb_path, &places, &codeview, 0);
    } else if (has_id && found.kind == DEBUG_NONE &&
               (found.path = find_by_build_id(codeview.guid, folders))) {
        found.kind = DEBUG_LINKED;
    } else if (!link_bytes.failed) {
        add_link_places(&places, link_name, image_path, folders);
        found = search(link_name, &places, NULL, crc);
    }
    if (found.kind == DEBUG_LINKED)
        add_linked_checksums(&found);
    dwarf_add_checksums(image, &found.checksums);
    strings_sort_unique(&found.checksums);
    strings_free(&places);
    return found;
}

debug_file debug_file_find(const pe_image *image, const char *image_path,
                           const string_list *folders)
{
    debug_file found = find_from(image, image_path, folders);
    byte_cursor origin = pe_section_bytes(image, NXP_HOOKED_SECTION);
    const char *original_path =
        cursor_seek(&origin, sizeof(uint64_t)) ? cursor_string(&origin) : NULL;

    if (found.kind != DEBUG_MISSING || !original_path)
        return found;
    debug_file_free(&found);
    return find_from(image, original_path, folders);
}

void debug_file_free(debug_file *file)
{
    strings_free(&file->checksums);
    free(file->path);
    free(file->name);
    *file = (debug_file){0};
}
