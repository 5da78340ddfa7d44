/* Notes how to know each source file of a build again: by the checksum in its debug information,
 * or else by a hash of the file as it is now, if it is no newer than the image. */
#include "ingest/samples/join.h"

#include "image/source_file.h"
#include "support/file.h"
#include "support/path.h"

/* The debug information's digests are found by the file's name alone, so there can be several. */
static void narrow_digests(string_list *digests, const byte_buffer *bytes)
{
    for (size_t i = 0; digests->count > 1 && i < digests->count; i++) {
        if (source_file_matches(bytes, digests->items[i])) {
            char *only = text_copy(digests->items[i]);

            strings_free(digests);
            strings_add_owned(digests, only);
        }
    }
}

/* Returns whether they are the compiler's. */
static bool find_digests(const char *recorded, const char *image_path, const debug_file *debug,
                         string_list *digests)
{
    char *home = path_folder(image_path);
    string_list paths = {0};
    byte_buffer bytes = {0};
    file_info source, image;

    checksums_find(&debug->checksums, recorded, digests);

    bool are_checksums = digests->count > 0;

    if (digests->count != 1)
        source_file_candidates(recorded, (const char *[]){".", home, NULL}, &paths);
    if (paths.count && file_read(paths.items[0], &bytes, IGNORE_ERROR)) {
        if (digests->count)
            narrow_digests(digests, &bytes);
        else if (file_stat(paths.items[0], &source, IGNORE_ERROR) &&
                 file_stat(image_path, &image, IGNORE_ERROR) &&
                 source.modified_ns <= image.modified_ns)
            strings_add(digests, digest_of(DIGEST_MD5, buffer_text(&bytes), bytes.size).hex);
    }
    /* An empty digest says that the file was changed since the build, or is not here. */
    if (!digests->count)
        strings_add(digests, "");
    buffer_free(&bytes);
    strings_free(&paths);
    free(home);
    return are_checksums;
}

void sources_store(trace_store *store, const char *build_id, string_list *files,
                   const char *image_path, const debug_file *debug)
{
    strings_sort_unique(files);
    for (size_t i = 0; i < files->count; i++) {
        const char *file = files->items[i];
        string_list digests = {0};

        if (store_integer(store,
                          "SELECT 1 FROM nxp_source_digest WHERE build_id_hex = ?"
                          " AND source_file = ? AND digest_hex <> ''",
                          SQL_VALUES(SQL_TEXT(build_id), SQL_TEXT(file))))
            continue;

        bool are_checksums = find_digests(file, image_path, debug, &digests);

        for (size_t k = 0; k < digests.count; k++)
            store_run(store, "INSERT OR IGNORE INTO nxp_source_digest VALUES (?, ?, ?, ?)",
                      SQL_VALUES(SQL_TEXT(build_id), SQL_TEXT(file), SQL_TEXT(digests.items[k]),
                                 SQL_INT(are_checksums)));
        strings_free(&digests);
    }
}
