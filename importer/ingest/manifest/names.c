/* Gives addresses the names and lines that their recording keeps.
 *
 * Those belong to a build and an address in it, so a manifest cannot be the wrong one. What it
 * lacks is left for the images. */
#include "ingest/manifest/manifest.h"

#include "support/file.h"
#include "support/map.h"
#include "support/path.h"

#include <string.h>

typedef struct {
    trace_store *store;
    trace_store kept; /* only read */
    error_info failure;
    char *path;
    pointer_map symbols; /* the store's id, by the manifest's */
    bool changed;
} name_source;

/* A file's manifest is in its folder, or in the one above a `repeat-N`. NULL if there is none. */
static char *find_manifest(const char *file_name)
{
    char *folder = path_folder(file_name), *parent = path_folder(folder);
    char *own = path_join(folder, MANIFEST_NAME), *above = path_join(parent, MANIFEST_NAME);
    char *found = file_exists(own) ? text_copy(own) : file_exists(above) ? text_copy(above) : NULL;

    free(above);
    free(own);
    free(parent);
    free(folder);
    return found;
}

static void close_source(name_source *source)
{
    store_close(&source->kept);
    database_close(source->kept.database);
    map_free(&source->symbols, NULL);
    free(source->path);
    source->kept = (trace_store){.error = &source->failure};
    source->path = NULL;
}

/* Takes the path. One that cannot be opened was reported when the input's files were listed. */
static void open_source(name_source *source, char *path)
{
    close_source(source);
    source->path = path;
    source->kept.failed = !manifest_open(path, &source->kept.database, &source->failure);
    store_script(&source->kept, "BEGIN");
    FOR_EACH_ROW (row, &source->kept,
                  "SELECT build_id_hex, source_file, digest_hex, is_checksum FROM source", NULL, 0)
        store_run_row(source->store, "INSERT OR IGNORE INTO nxp_source_digest VALUES (?, ?, ?, ?)",
                      row, NULL, 0);
}

static int64_t copy_symbol(name_source *source, int64_t kept_id)
{
    int64_t id = map_get_id(&source->symbols, (uint64_t)kept_id);

    if (id)
        return id;
    FOR_EACH_ROW (row, &source->kept,
                  "SELECT ifnull(rva, 0), name, linkage_name, stable_id_hex, unit_name,"
                  " source_file, ifnull(source_line, 0) FROM symbol WHERE id = ?",
                  SQL_VALUES(SQL_INT(kept_id))) {
        store_run_row(source->store,
                      "INSERT INTO nxp_sample_symbol (rva, name, linkage_name, stable_id_hex,"
                      " unit_name, source_file, source_line) VALUES (?, ?, ?, ?, ?, ?, ?)",
                      row, NULL, 0);
        id = sqlite3_last_insert_rowid(source->store->database);
    }
    return map_set_id(&source->symbols, (uint64_t)kept_id, id);
}

static void name_address(name_source *source, const char *build_id, sqlite3_stmt *address)
{
    sqlite3_stmt *row = store_query(
        &source->kept,
        "SELECT symbol_id, ifnull(is_part, 0), source_file, source_line, inlined_name, outer_file,"
        " outer_line FROM address WHERE build_id_hex = ? AND rva = ?",
        SQL_VALUES(SQL_TEXT(build_id), SQL_INT(sqlite3_column_int64(address, 1))));
    int64_t symbol_id = row ? copy_symbol(source, sqlite3_column_int64(row, 0)) : 0;

    if (symbol_id) {
        store_run_row(source->store,
                      "UPDATE nxp_sample_address SET is_part = ?2, source_file = ?3,"
                      " source_line = ?4, inlined_name = ?5, outer_file = ?6, outer_line = ?7,"
                      " symbol_id = ?8 WHERE id = ?9",
                      row,
                      SQL_VALUES(SQL_INT(symbol_id), SQL_INT(sqlite3_column_int64(address, 0))));
        source->changed = true;
    }
    sqlite3_reset(row);
}

/* `module` has the id, the file's id, the build's id and the name. */
static void name_module(name_source *source, sqlite3_stmt *module)
{
    const char *build_id = column_text(module, 2);
    sql_value id = SQL_INT(sqlite3_column_int64(module, 0));
    sqlite3_stmt *row =
        store_query(&source->kept,
                    "SELECT found_path, lines_status, lines_note FROM module"
                    " WHERE build_id_hex = ? AND name = ?",
                    SQL_VALUES(SQL_TEXT(build_id), SQL_TEXT(column_text(module, 3))));

    if (!row)
        return;
    store_run_row(source->store,
                  "UPDATE nxp_sample_module SET image_status = 'found', found_path = ?,"
                  " lines_status = ?, lines_note = ? WHERE id = ? AND image_status IS NOT 'found'",
                  row, SQL_VALUES(id));
    sqlite3_reset(row);
    FOR_EACH_ROW (address, source->store,
                  "SELECT id, rva FROM nxp_sample_address"
                  " WHERE file_id = ? AND module_id = ? AND symbol_id IS NULL",
                  SQL_VALUES(SQL_INT(sqlite3_column_int64(module, 1)), id))
        name_address(source, build_id, address);
}

bool manifest_apply_names(trace_store *store, int64_t run_id)
{
    name_source *source = &(name_source){.store = store};

    FOR_EACH_ROW (
        module, store,
        "SELECT m.id, f.id, m.build_id_hex, m.name, f.file_name FROM nxp_sample_file f"
        " CROSS JOIN nxp_sample_module m ON m.file_id = f.id WHERE f.run_id = ? AND EXISTS"
        " (SELECT 1 FROM nxp_sample_address WHERE file_id = f.id AND module_id = m.id"
        " AND symbol_id IS NULL) ORDER BY f.file_name",
        SQL_VALUES(SQL_INT(run_id))) {
        char *path = find_manifest(column_text(module, 4));

        if (!path)
            continue;
        if (!source->path || strcmp(path, source->path) != 0)
            open_source(source, path);
        else
            free(path);
        name_module(source, module);
    }
    close_source(source);
    return source->changed;
}
