/* Fills nxp_sample_frame and nxp_sample_address.
 *
 * Damage can take any definition. A frame whose caller is lost becomes an outermost one, and one
 * whose module or name is lost goes without, so that no sample's time is dropped. */
#include "ingest/samples/records.h"

/* All that tells one row of nxp_sample_address from another. */
typedef struct {
    int64_t module_id, rva, function_rva, export_id, naming;
} sample_address;

static const sample_frame *keep_frame(sample_records *records, uint64_t number, sample_frame frame)
{
    sample_frame *kept = memory_alloc(1, sizeof *kept);

    *kept = frame;
    free(map_get(&records->frames, number));
    map_set(&records->frames, number, kept);
    return kept;
}

static int64_t store_address(sample_records *records, const nxp_sampled_frame *frame)
{
    sample_address address = {.module_id = map_get_id(&records->modules, frame->module)};

    if (address.module_id) {
        address.rva = frame->rva - (frame->rva && frame->flags & NXP_FRAME_RETURN);
        address.function_rva = frame->function_rva;
        address.export_id = map_get_id(&records->exports, frame->name);
        address.naming = address.export_id ? frame->naming : NXP_NAMING_NONE;
    } else if (frame->naming >= NXP_NAMING_NOT_SAMPLED) {
        address.naming = frame->naming;
    }

    uint64_t key = nxp_hash(0, &address, sizeof address);
    int64_t id = map_get_id(&records->addresses, key);

    if (id)
        return id;
    id = store_insert(
        records->store,
        "INSERT INTO nxp_sample_address (file_id, module_id, rva, function_rva, export_id,"
        " naming) VALUES (?, nullif(?, 0), ?, ?, nullif(?, 0), ?)",
        SQL_VALUES(SQL_INT(records->file_id), SQL_INT(address.module_id), SQL_INT(address.rva),
                   SQL_INT(address.function_rva), SQL_INT(address.export_id),
                   SQL_INT(address.naming)));
    return map_set_id(&records->addresses, key, id);
}

const sample_frame *sample_frames_add(sample_records *records, uint32_t number,
                                      const nxp_sampled_frame *frame)
{
    const sample_frame *caller = frame->caller ? map_get(&records->frames, frame->caller) : NULL;
    sample_frame row = {.profiler = frame->flags & NXP_FRAME_PROFILER};

    if (caller && caller->depth + 1 >= NXP_SAMPLE_MAX_DEPTH)
        caller = NULL;
    row.depth = caller ? caller->depth + 1 : 0;
    row.profiler |= caller && caller->profiler;
    row.orphaned = caller ? caller->orphaned : frame->caller || !number;

    int64_t address_id = store_address(records, frame);

    row.id = store_insert(
        records->store,
        "INSERT INTO nxp_sample_frame (file_id, source_frame_id, parent_id, address_id,"
        " profiler, orphaned) VALUES (?, ?, ?, ?, ?, ?)",
        SQL_VALUES(SQL_INT(records->file_id), SQL_INT(number),
                   caller ? SQL_INT(caller->id) : SQL_NULL, SQL_INT(address_id),
                   SQL_INT(row.profiler), SQL_INT(row.orphaned)));
    return keep_frame(records, number, row);
}

const sample_frame *sample_frames_find(sample_records *records, uint32_t number)
{
    const sample_frame *row = map_get(&records->frames, number);

    if (!row)
        row = map_get(&records->frames, 0);
    return row ? row : sample_frames_add(records, 0, &(nxp_sampled_frame){0});
}

static void resume_ids(sample_records *records, pointer_map *map, const char *sql)
{
    FOR_EACH_ROW (row, records->store, sql, SQL_VALUES(SQL_INT(records->file_id)))
        map_set_id(map, (uint64_t)sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1));
}

static void resume_addresses(sample_records *records)
{
    FOR_EACH_ROW (row, records->store,
                  "SELECT module_id, rva, function_rva, export_id, naming, id"
                  " FROM nxp_sample_address WHERE file_id = ?",
                  SQL_VALUES(SQL_INT(records->file_id))) {
        sample_address address = {sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                                  sqlite3_column_int64(row, 2), sqlite3_column_int64(row, 3),
                                  sqlite3_column_int64(row, 4)};

        map_set_id(&records->addresses, nxp_hash(0, &address, sizeof address),
                   sqlite3_column_int64(row, 5));
    }
}

static void resume_frames(sample_records *records)
{
    FOR_EACH_ROW (
        row, records->store,
        "SELECT f.source_frame_id, f.id, f.profiler, f.orphaned, ifnull(p.source_frame_id, -1)"
        " FROM nxp_sample_frame f LEFT JOIN nxp_sample_frame p ON p.id = f.parent_id"
        " WHERE f.file_id = ? ORDER BY f.id",
        SQL_VALUES(SQL_INT(records->file_id))) {
        const sample_frame *caller =
            map_get(&records->frames, (uint64_t)sqlite3_column_int64(row, 4));

        keep_frame(records, (uint64_t)sqlite3_column_int64(row, 0),
                   (sample_frame){sqlite3_column_int64(row, 1), caller ? caller->depth + 1 : 0,
                                  sqlite3_column_int(row, 2), sqlite3_column_int(row, 3)});
    }
}

void sample_records_resume(sample_records *records)
{
    resume_ids(records, &records->modules,
               "SELECT source_module_id, id FROM nxp_sample_module WHERE file_id = ?");
    resume_ids(records, &records->threads,
               "SELECT source_thread_id, id FROM nxp_sample_thread WHERE file_id = ?");
    resume_ids(records, &records->exports,
               "SELECT source_name_id, id FROM nxp_sample_export WHERE file_id = ?");
    resume_addresses(records);
    resume_frames(records);
}

void sample_records_free(sample_records *records)
{
    map_free(&records->modules, NULL);
    map_free(&records->threads, NULL);
    map_free(&records->exports, NULL);
    map_free(&records->frames, free);
    map_free(&records->addresses, NULL);
}
