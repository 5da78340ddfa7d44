/* Picks the blocks that a range leaves in question, and unpacks them. Rows take one statement. */
#include "ingest/calls/scan.h"

/* The stacks that were looked up are forgotten when there are this many. */
enum { MOST_KNOWN_STACKS = 1 << 20 };

#define ROWS_OF(table)                                                                             \
    "SELECT * FROM " table " WHERE id BETWEEN ?2 AND ?3 AND trace_id = ?1"                         \
    " AND (?6 IS NULL OR source_procedure_id = ?6) AND (start_timestamp <= ?5) IS NOT 0"           \
    " AND (start_timestamp + inclusive_ticks + excluded_ticks >= ?4) IS NOT 0"

enum { ROWS, MOVED_ROWS, BLOCKS, BLOCK_DATA, STACK, IS_MOVED, STATEMENTS };

/* A window of time hides nxp_stack behind a table of its own, so the schema is named. */
static const char *const statement_texts[STATEMENTS] = {
    [ROWS] = ROWS_OF("nxp_call"),
    [MOVED_ROWS] = ROWS_OF("nxp_call_row"),
    [BLOCKS] = "SELECT id, thread_id, source_thread_id, sequence, first_call_id, calls, procedures"
               " FROM nxp_block WHERE trace_id = ?1 AND first_call_id BETWEEN ifnull(("
               "SELECT max(first_call_id) FROM nxp_block WHERE trace_id = ?1"
               " AND first_call_id <= ?2), 0) AND ?3 AND (latest_timestamp >= ?4) IS NOT 0"
               " AND (earliest_timestamp <= ?5) IS NOT 0 ORDER BY first_call_id, id",
    [BLOCK_DATA] = "SELECT data FROM nxp_block_data WHERE block_id = ?",
    [STACK] = ("SELECT * FROM main.nxp_stack"
               " WHERE trace_id = ? AND parent_id IS nullif(?, 0) AND source_procedure_id = ?"),
    [IS_MOVED] = "SELECT 1 FROM sqlite_master WHERE name = 'nxp_call_row'",
};

struct call_scan {
    sqlite3 *database;
    sqlite3_stmt *statements[STATEMENTS];
    sqlite3_stmt *source; /* of the rows or the blocks; NULL after the last */
    int status;
    scan_range range;

    bool in_block;
    int64_t block_id, next_id, end_id; /* of the loaded block, and of its calls */
    pointer_map stacks;                /* their ids, by parent and procedure */
    block_unpacker unpacker;
};

static sqlite3_stmt *bind(call_scan *scan, int which, const int64_t *values, int count)
{
    sqlite3_stmt **statement = &scan->statements[which];

    if (!*statement && scan->status == SQLITE_OK)
        scan->status =
            sqlite3_prepare_v2(scan->database, statement_texts[which], -1, statement, NULL);
    sqlite3_reset(*statement);
    for (int i = 0; *statement && i < count; i++)
        sqlite3_bind_int64(*statement, i + 1, values[i]);
    return *statement;
}

static bool step(call_scan *scan, sqlite3_stmt *statement)
{
    int status = scan->status == SQLITE_OK && statement ? sqlite3_step(statement) : SQLITE_DONE;

    if (status != SQLITE_ROW && status != SQLITE_DONE)
        scan->status = status;
    return status == SQLITE_ROW;
}

static void note_damage(call_scan *scan)
{
    if (scan->status == SQLITE_OK)
        scan->status = SQLITE_CORRUPT;
    scan->unpacker.damaged = true;
}

/* A database that was never upgraded lacks this column. */
static bool is_indirect(sqlite3_stmt *stack)
{
    enum { INDIRECT_COLUMN = 10 };

    return sqlite3_column_count(stack) > INDIRECT_COLUMN &&
           sqlite3_column_int(stack, INDIRECT_COLUMN);
}

static int64_t find_stack(void *context, int64_t parent_id, uint32_t entry)
{
    call_scan *scan = context;
    uint64_t key = (uint64_t)parent_id * (NXP_EVENT_MAX_ID + 1) + entry;
    int64_t id = (int64_t)map_get_number(&scan->stacks, key);

    if (__builtin_expect(id != 0, 1))
        return id;

    uint32_t procedure = entry_procedure(entry);
    sqlite3_stmt *query =
        bind(scan, STACK, (const int64_t[]){scan->range.trace_id, parent_id, procedure}, 3);

    while (!id && step(scan, query))
        id = is_indirect(query) == (entry != procedure) ? sqlite3_column_int64(query, 0) : 0;
    if (!id)
        note_damage(scan);
    if (scan->stacks.count >= MOST_KNOWN_STACKS)
        map_free(&scan->stacks, NULL);
    map_set_number(&scan->stacks, key, (uint64_t)id);
    return id;
}

call_scan *scan_open(sqlite3 *database)
{
    call_scan *scan = memory_alloc(1, sizeof *scan);

    scan->database = database;
    scan->unpacker.context = scan;
    return scan;
}

void scan_start(call_scan *scan, const scan_range *range)
{
    const int64_t values[] = {range->trace_id, range->first_id, range->last_id, range->from,
                              range->to};

    if (range->trace_id != scan->range.trace_id)
        map_free(&scan->stacks, NULL);
    if (range->no_stacks != scan->range.no_stacks)
        scan->block_id = 0;
    scan->range = *range;
    scan->in_block = false;
    scan->unpacker.find_stack = range->no_stacks ? NULL : find_stack;
    if (range->packed) {
        scan->source = bind(scan, BLOCKS, values, COUNT_OF(values));
        return;
    }

    bool moved = scan->statements[MOVED_ROWS] ||
                 (!scan->statements[ROWS] && step(scan, bind(scan, IS_MOVED, NULL, 0)));

    scan->source = bind(scan, moved ? MOVED_ROWS : ROWS, values, COUNT_OF(values));
    if (range->procedure_count == 1)
        sqlite3_bind_int64(scan->source, 6, range->procedures[0]);
    else
        sqlite3_bind_null(scan->source, 6);
}

double scan_skip(call_scan *scan)
{
    const scan_range *range = &scan->range;
    double calls = range->packed ? 0 : (double)range->last_id - (double)range->first_id + 1;

    while (range->packed && step(scan, scan->source))
        calls += sqlite3_column_double(scan->source, 5);
    scan->source = NULL;
    return calls;
}

static bool has_wanted_thread(const scan_range *range, int64_t thread_id)
{
    for (size_t i = 0; range->thread_ids && i < range->thread_count; i++)
        if (range->thread_ids[i] == thread_id)
            return true;
    return !range->thread_ids;
}

static bool has_wanted_procedure(const scan_range *range, sqlite3_stmt *block)
{
    if (!range->procedures)
        return true;

    const uint8_t *in = sqlite3_column_blob(block, 6);
    const uint8_t *end = in ? in + sqlite3_column_bytes(block, 6) : NULL;

    for (uint64_t procedure; in && (in = nxp_get_varint(in, end, &procedure));)
        for (size_t i = 0; i < range->procedure_count; i++)
            if (range->procedures[i] == procedure)
                return true;
    return false;
}

static void load_block(call_scan *scan, sqlite3_stmt *block)
{
    call_row *row = &scan->unpacker.row;
    int64_t id = sqlite3_column_int64(block, 0);

    /* Calls that are looked up by rising id carry on in the same block. */
    if (id == scan->block_id && scan->next_id <= scan->range.first_id)
        return;
    scan->block_id = id;
    row->trace_id = scan->range.trace_id;
    row->thread_id = sqlite3_column_int64(block, 1);
    row->source_thread_id = sqlite3_column_int64(block, 2);
    row->block_sequence = sqlite3_column_int64(block, 3);
    scan->next_id = sqlite3_column_int64(block, 4);
    if (__builtin_add_overflow(scan->next_id, sqlite3_column_int64(block, 5), &scan->end_id))
        note_damage(scan);

    sqlite3_stmt *query = bind(scan, BLOCK_DATA, &id, 1);
    const void *data = step(scan, query) ? sqlite3_column_blob(query, 0) : NULL;

    unpack_start(&scan->unpacker, data, data ? (size_t)sqlite3_column_bytes(query, 0) : 0);
}

static __attribute__((noinline)) bool next_block(call_scan *scan)
{
    const scan_range *range = &scan->range;

    if (scan->in_block && (scan->unpacker.damaged || scan->next_id != scan->end_id))
        note_damage(scan);
    if (scan->in_block)
        scan->block_id = 0;
    scan->in_block = false;
    while (!scan->in_block && step(scan, scan->source))
        scan->in_block = has_wanted_thread(range, sqlite3_column_int64(scan->source, 1)) &&
                         has_wanted_procedure(range, scan->source);
    if (scan->in_block)
        load_block(scan, scan->source);
    else
        scan->source = NULL;
    return scan->in_block;
}

static const call_row *next_row(call_scan *scan, int64_t *id)
{
    if (!step(scan, scan->source)) {
        scan->source = NULL;
        return NULL;
    }
    scan->block_id = 0;
    *id = sqlite3_column_int64(scan->source, 0);
    call_row_read(&scan->unpacker.row, scan->source, 1);
    return &scan->unpacker.row;
}

const call_row *scan_next(call_scan *scan, int64_t *id)
{
    if (!scan->range.packed)
        return next_row(scan, id);
    for (;;) {
        if (scan->in_block && scan->next_id > scan->range.last_id)
            return NULL;
        if (!scan->in_block || !unpack_next(&scan->unpacker)) {
            if (!next_block(scan))
                return NULL;
        } else if ((*id = scan->next_id++) >= scan->range.first_id) {
            return &scan->unpacker.row;
        }
    }
}

const block_unpacker *scan_step(call_scan *scan, int64_t *id)
{
    block_unpacker *unpacker = &scan->unpacker;

    if (scan->in_block && unpack_step(unpacker)) {
        *id = scan->next_id;
        scan->next_id += unpacker->has_row;
        return unpacker;
    }
    if (next_block(scan) && (unpacker->damaged || unpacker->flags & BLOCK_FORMAT2))
        note_damage(scan);
    return scan->in_block && !unpacker->damaged ? unpacker : NULL;
}

int scan_status_code(const call_scan *scan)
{
    return scan->status;
}

void scan_close(call_scan *scan)
{
    if (!scan)
        return;
    for (size_t i = 0; i < STATEMENTS; i++)
        sqlite3_finalize(scan->statements[i]);
    map_free(&scan->stacks, NULL);
    unpack_free(&scan->unpacker);
    free(scan);
}
