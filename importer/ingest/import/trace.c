/* The loop over one trace's records, and its commits.
 *
 * A commit holds the rows, the totals and the checkpoint for the same prefix of the file, so where
 * the commits fall never shows in the data. What is said about the file's tail is taken back when
 * the import continues. */
#include "ingest/import/file.h"

#include "ingest/import/import.h"

#include <inttypes.h>

enum {
    COMMIT_CALL_ROWS = 4000000, /* rows are slow, and a kill should not cost minutes */
    COMMIT_EVENTS = 1 << 30,    /* keeps the histograms' counters from overflowing */
    CACHE_BYTES = 112 << 20,
    /* While totals are few a commit is cheap, and lets the disk work on the calls meanwhile. */
    SMALL_LEDGER_BYTES = 8 << 20,
    CHEAP_COMMIT_PACKED_BYTES = 16 << 20,
    CHEAP_COMMIT_ROWS = 500000,
    BYTES_PER_STATE_BYTE = 4,
};

typedef struct {
    file_import *file;
    trace_scanner *scanner;
    trace_store *store;
    trace_checkpoint checkpoint;
    issue_log issues;
    call_sink sink;
    trace_replay *replay;
    size_t cache_limit;
    uint64_t settled_offset; /* the end of the last nxp_settled_record, or 0 */
    /* As they were when the transaction began. */
    uint64_t earlier_calls, earlier_rows, earlier_events;
} trace_import;

static uint64_t calls_so_far(const trace_replay *replay)
{
    return replay->call_number + replay->counted_calls;
}

static void open_replay(trace_import *import, bool continued)
{
    uint64_t cache_bytes = import->file->cache_bytes;

    replay_close(import->replay);
    import->replay = replay_open(&import->issues, &import->scanner->header, &import->sink,
                                 continued ? &import->checkpoint.state : NULL);
    /* The stacks of open frames cannot leave the cache, so they do not count against it. */
    import->cache_limit = import->replay->ledger.bytes + (cache_bytes ? cache_bytes : CACHE_BYTES);
}

static void mark_transaction(trace_import *import)
{
    sink_begin(&import->sink, import->store, import->checkpoint.storage);
    import->earlier_calls = calls_so_far(import->replay);
    import->earlier_rows = import->replay->call_number;
    import->earlier_events = import->checkpoint.events;
}

static void commit(trace_import *import, bool at_end)
{
    trace_checkpoint *checkpoint = &import->checkpoint;
    trace_scanner *scanner = import->scanner;
    const uint64_t *issues = import->issues.counts;

    import->replay->at_end = at_end;
    replay_save(import->replay, &checkpoint->state);
    if (at_end)
        replay_drop_all(import->replay);
    if (at_end && import->replay->snapshot)
        store_settle_open_frames(import->store);
    if (checkpoint->finished)
        buffer_truncate(&checkpoint->state, 0);
    checkpoint->interrupted = !at_end;
    checkpoint->offset = scanner->offset;
    checkpoint->fingerprint = source_fingerprint(&scanner->source, scanner->offset);
    checkpoint->unmatched_calls = issues[ISSUE_UNMATCHED];
    import->store->failed |= scanner->source.failed;
    issues_save(&import->issues);
    store_clock_frequency(import->store, &scanner->header, issues[ISSUE_CLOCK_BACKWARD] > 0);
    sink_save(&import->sink);
    store_checkpoint(import->store, checkpoint);
    store_commit(import->store);
    if (!import->store->failed)
        import->file->added += calls_so_far(import->replay) - import->earlier_calls;
}

static void commit_if_due(trace_import *import)
{
    const trace_checkpoint *checkpoint = &import->checkpoint;
    uint64_t bytes = import->file->commit_bytes ? import->file->commit_bytes : IMPORT_COMMIT_BYTES;
    uint64_t rows = import->sink.add_call ? import->replay->call_number - import->earlier_rows : 0;
    bool is_cheap = import->replay->ledger.bytes < SMALL_LEDGER_BYTES;
    bool cache_is_full = import->replay->ledger.bytes > import->cache_limit;

    if (import->sink.add_block && is_cheap && bytes > CHEAP_COMMIT_PACKED_BYTES)
        bytes = CHEAP_COMMIT_PACKED_BYTES;
    /* Each commit writes the whole state, which a heap's live blocks can make large. */
    if (!import->file->commit_bytes && bytes < BYTES_PER_STATE_BYTE * checkpoint->state.size)
        bytes = BYTES_PER_STATE_BYTE * checkpoint->state.size;
    /* Events that are not settled are in the state too, so it waits a while for there to be few. */
    if (!import->file->commit_bytes && import->settled_offset &&
        import->settled_offset != import->scanner->offset)
        bytes += bytes / 2;
    if (!cache_is_full && import->scanner->offset - checkpoint->offset < bytes &&
        rows < (is_cheap ? CHEAP_COMMIT_ROWS : COMMIT_CALL_ROWS) &&
        checkpoint->events - import->earlier_events < COMMIT_EVENTS)
        return;
    commit(import, false);
    store_begin(import->store);
    if (cache_is_full)
        open_replay(import, true);
    mark_transaction(import);
}

static void skip_damage(trace_replay *replay, uint64_t from, uint64_t to)
{
    issues_add(replay->issues, ISSUE_DAMAGED_BLOCK, ISSUE_NOWHERE,
               "the %" PRIu64 " bytes from byte %" PRIu64 " fail their checksum", to - from, from);
    replay_lose_events(replay, NULL, OPEN_DAMAGE);
}

static scan_status read_records(trace_import *import)
{
    trace_scanner *scanner = import->scanner;
    trace_record record = {0};
    scanned_record scanned;
    scan_status status = SCAN_END;

    while (!import->store->failed) {
        uint64_t calls = calls_so_far(import->replay);

        status = scanner_next(scanner, &scanned);
        if (status == SCAN_RECORD)
            apply_record(import->replay, scanner->header.format, &scanned, &record,
                         &import->checkpoint);
        else if (status == SCAN_DAMAGE)
            skip_damage(import->replay, scanned.offset, scanner->offset);
        else
            break;
        if (status == SCAN_RECORD && scanned.kind == NXP_RECORD_SETTLED)
            import->settled_offset = scanner->offset;
        import->file->changed = true;
        progress_advance(import->file->progress, scanner->offset - scanned.offset,
                         calls_so_far(import->replay) - calls);
        if (import->checkpoint.finished)
            break;
        commit_if_due(import);
    }
    record_free(&record);
    return status;
}

static void describe_tail(trace_import *import, scan_status status)
{
    uint64_t offset = import->scanner->offset, size = import->scanner->source.size;

    import->checkpoint.truncated = status == SCAN_CUT;
    if (status == SCAN_DAMAGED_TAIL || status == SCAN_REFUSED)
        issues_add(&import->issues, ISSUE_DAMAGED_TAIL, ISSUE_NOWHERE,
                   "the %" PRIu64 " bytes from byte %" PRIu64 " to the end cannot be read",
                   size - offset, offset);
    if (import->checkpoint.finished && offset < import->scanner->source.zeros_from)
        issues_add(&import->issues, ISSUE_TRAILING_DATA, ISSUE_NOWHERE,
                   "%" PRIu64 " bytes follow the end of the trace", size - offset);
}

static void start(trace_import *import)
{
    bool continued = import->file->match == TRACE_KNOWN;

    store_begin(import->store);
    if (continued) {
        import->scanner->offset = import->checkpoint.offset;
        store_continue_trace(import->store, &import->file->names);
    } else {
        store_new_trace(import->store, &import->file->names, &import->scanner->header,
                        import->checkpoint.storage);
    }
    import->file->changed = !continued || import->checkpoint.interrupted;
    issues_open(&import->issues, import->store);
    open_replay(import, continued);
    mark_transaction(import);
}

bool import_trace(file_import *file)
{
    trace_store *store = file->store;
    trace_source *source = &file->scanner.source;
    trace_import import = {file, &file->scanner, store, .checkpoint.storage = file->storage};
    scan_status status = SCAN_END;

    file->match = store_match_file(store, &file->names, import.scanner, &store->trace_id);
    if (file->match == TRACE_KNOWN)
        store_read_checkpoint(store, &import.checkpoint);
    file->storage = import.checkpoint.storage;
    progress_skip(file->progress, import.checkpoint.offset);
    if (!import.checkpoint.finished && file->match != TRACE_PART && !store->failed) {
        start(&import);
        status = read_records(&import);
        store->failed |= source->failed;
        describe_tail(&import, status);
        commit(&import, true);
    }
    replay_close(import.replay);
    sink_free(&import.sink);
    buffer_free(&import.checkpoint.state);
    return !store->failed && !source->failed && status != SCAN_REFUSED;
}
