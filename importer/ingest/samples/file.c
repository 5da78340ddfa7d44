/* The loop over one sample file's records, and its commits.
 *
 * A commit holds the rows, the totals and the offset for the same prefix of the file, so where the
 * commits fall never shows. What is said about the tail is taken back when the import continues. */
#include "ingest/import/file.h"

#include "ingest/samples/join.h"
#include "ingest/samples/records.h"
#include "support/path.h"
#include "support/utf8.h"

#include "add_sample_file.sql.h"
#include "save_sample_file.sql.h"

enum { COMMIT_BYTES = 16 << 20 };

typedef struct {
    file_import *file;
    trace_scanner *scanner;
    trace_store *store;
    sample_records records;
    uint64_t committed_offset;
    int64_t earlier_sample_id; /* the last before this transaction */
} samples_import;

/* Looks for an earlier import of the file, to continue from. */
static void find_earlier(samples_import *import)
{
    import->file->match = store_match_file(import->store, &import->file->names, import->scanner,
                                           &import->records.file_id);
    FOR_EACH_ROW (row, import->store,
                  "SELECT source_offset, next_sequence, complete FROM nxp_sample_file WHERE id = ?",
                  SQL_VALUES(SQL_INT(import->records.file_id))) {
        import->scanner->offset = import->committed_offset = (uint64_t)sqlite3_column_int64(row, 0);
        import->records.next_sequence = (uint64_t)sqlite3_column_int64(row, 1);
        import->records.ended = sqlite3_column_int(row, 2);
    }
}

static void add_file(samples_import *import)
{
    const trace_names *names = &import->file->names;
    const nxp_sample_header *header = &import->scanner->samples;
    int64_t run_id = store_add_run(import->store, names);
    char *program = utf8_repaired(import->scanner->program, SAMPLE_TEXT_BYTES);

    import->records.file_id = store_insert(
        import->store, add_sample_file_sql,
        SQL_VALUES(
            SQL_INT(run_id), SQL_TEXT(names->file_name), SQL_INT(header->process_id),
            SQL_NUMBER(header->created), SQL_INT(header->parent_process_id),
            SQL_TEXT(path_name(program)), SQL_INT((header->flags & NXP_SAMPLED_LAUNCHED) != 0),
            SQL_INT((header->flags & NXP_SAMPLED_FROM_START) != 0), SQL_INT(header->session_id),
            SQL_INT(header->format), SQL_INT(header->hz), SQL_NUMBER(header->qpc_frequency),
            SQL_NUMBER(header->start_time), SQL_NUMBER(header->start_utc),
            SQL_NUMBER(header->window_start), SQL_INT(store_repeat_number(names->file_name)),
            SQL_INT(header->flags & NXP_SAMPLED_BY_KERNEL)));
    free(program);
    import->file->changed = true;
}

/* It goes by the name of the longest copy, as a trace does. */
static void continue_file(samples_import *import)
{
    store_run(
        import->store, "UPDATE nxp_sample_file SET file_name = ? WHERE id = ?",
        SQL_VALUES(SQL_TEXT(import->file->names.file_name), SQL_INT(import->records.file_id)));
    sample_records_resume(&import->records);
}

static void begin(samples_import *import)
{
    store_begin(import->store);
    import->earlier_sample_id =
        store_integer(import->store, "SELECT max(id) FROM nxp_sample", NULL, 0);
}

/* `tail` is SCAN_RECORD in the middle of the file. */
static void commit(samples_import *import, scan_status tail)
{
    trace_source *source = &import->scanner->source;
    sample_records *records = &import->records;
    const sample_tally *tally = &records->tally;
    uint64_t offset = import->scanner->offset, fingerprint = source_fingerprint(source, offset);
    bool tail_is_damaged = tail == SCAN_DAMAGED_TAIL || tail == SCAN_REFUSED ||
                           (records->ended && offset < source->zeros_from);

    import->store->failed |= source->failed;
    join_add_frame_totals(import->store, import->earlier_sample_id);
    store_run(import->store, save_sample_file_sql,
              SQL_VALUES(SQL_NUMBER(tally->last_qpc), SQL_NUMBER(tally->paused_ticks),
                         SQL_NUMBER(tally->held_ticks), SQL_NUMBER(tally->writer_ticks),
                         SQL_NUMBER(tally->missed_ticks), SQL_NUMBER(tally->starved_ticks),
                         SQL_NUMBER(tally->stackless_ticks), SQL_NUMBER(tally->missed_samples),
                         SQL_NUMBER(tally->damaged_bytes),
                         SQL_NUMBER(tail_is_damaged ? source->size - offset : 0),
                         SQL_INT(tail == SCAN_CUT), SQL_NUMBER(offset),
                         SQL_NUMBER(records->next_sequence), SQL_INT(fingerprint),
                         SQL_INT(records->file_id)));
    store_commit(import->store);
    if (!import->store->failed)
        import->file->added += tally->samples;
    records->tally = (sample_tally){0};
    import->committed_offset = offset;
}

static scan_status read_records(samples_import *import)
{
    uint64_t commit_bytes = import->file->commit_bytes ? import->file->commit_bytes : COMMIT_BYTES;
    sample_records *records = &import->records;
    scanned_record record;

    while (!import->store->failed && !records->ended) {
        scan_status status = scanner_next(import->scanner, &record);
        uint64_t bytes = import->scanner->offset - record.offset;

        if (status != SCAN_RECORD && status != SCAN_DAMAGE)
            return status;
        if (status == SCAN_DAMAGE || !sample_records_apply(records, &record))
            records->tally.damaged_bytes += bytes;
        import->file->changed = true;
        progress_advance(import->file->progress, bytes, 0);
        if (!records->ended && import->scanner->offset - import->committed_offset >= commit_bytes) {
            commit(import, SCAN_RECORD);
            begin(import);
        }
    }
    return SCAN_END;
}

bool import_samples(file_import *file)
{
    samples_import import = {file, &file->scanner, file->store,
                             .records = {file->store, .format = file->scanner.samples.format}};
    scan_status status = SCAN_END;

    find_earlier(&import);
    progress_skip(file->progress, import.scanner->offset);
    if (!import.records.ended && file->match != TRACE_PART && !import.store->failed) {
        begin(&import);
        if (import.records.file_id)
            continue_file(&import);
        else
            add_file(&import);
        status = read_records(&import);
        commit(&import, status);
    }
    sample_records_free(&import.records);
    return !import.store->failed && !import.scanner->source.failed && status != SCAN_REFUSED;
}
