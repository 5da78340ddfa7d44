/* The two stores of single calls. */
#include "ingest/calls/sink.h"

#include "packed_schema.sql.h"

#define VALUES "?,?,?,?,?,?,?,?,?,?,?,?,?,?,?"

static void add_row(call_sink *sink, const call_row *call)
{
    static const batch_shape shapes[] = {{"nxp_call", .row = "(NULL," VALUES ")"},
                                         {"nxp_call_row", .row = "(NULL," VALUES ")"}};

    store_add_row(sink->store, &shapes[sink->rows_moved], (const int64_t *)call, CALL_COLUMNS);
    if (sink->next_id++ > sink->first_id || !sink->rows_moved)
        return;
    /* Packed calls may have taken the ids after the last row. SQLite counts on from this one. */
    store_flush(sink->store);
    store_run(sink->store,
              "UPDATE nxp_call_row SET id = ? WHERE id = (SELECT max(id) FROM nxp_call_row)",
              SQL_VALUES(SQL_INT(sink->first_id)));
}

static void add_block(call_sink *sink, const packed_block *block)
{
    trace_store *store = sink->store;
    bool timed = !(block->flags & BLOCK_FORMAT2);

    if (sink->add_call && !timed)
        return;
    if (!sink->add_call)
        sink->next_id += (int64_t)block->calls;
    store_run(store, "INSERT INTO nxp_block VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
              SQL_VALUES(SQL_INT(store->trace_id), SQL_INT(block->thread_id),
                         SQL_INT(block->source_thread_id), SQL_INT(block->sequence),
                         SQL_INT(sink->next_id - (int64_t)block->calls), SQL_INT(block->calls),
                         timed ? SQL_NUMBER(block->earliest) : SQL_NULL,
                         timed ? SQL_NUMBER(block->latest) : SQL_NULL,
                         SQL_BLOB(buffer_text(&block->procedures), block->procedures.size)));
    block_encode(block, &sink->scratch);
    store_run(store, "INSERT INTO nxp_block_data VALUES (last_insert_rowid(), ?)",
              SQL_VALUES(SQL_BLOB(sink->scratch.data, sink->scratch.size)));
}

bool sink_has_packed(trace_store *store)
{
    return store_integer(store, "SELECT 1 FROM sqlite_master WHERE name = 'nxp_call_row'", NULL, 0);
}

/* Rows do not say when a call was stalled, so for windows of time they come with their blocks. That
 * is of no use where an earlier release has imported a part without them. */
static bool has_all_blocks(trace_store *store)
{
    return store_integer(store,
                         "SELECT EXISTS (SELECT 1 FROM nxp_block WHERE trace_id = ?1)"
                         " OR NOT EXISTS (SELECT 1 FROM nxp_stack WHERE trace_id = ?1)",
                         SQL_VALUES(SQL_INT(store->trace_id)));
}

void sink_begin(call_sink *sink, trace_store *store, call_storage storage)
{
    sink->store = store;
    sink->add_call = storage == CALLS_AS_ROWS ? add_row : NULL;
    sink->add_block =
        storage == CALLS_PACKED || (sink->add_call && has_all_blocks(store)) ? add_block : NULL;
    sink->rows_moved = sink_has_packed(store);
    if (storage == CALLS_PACKED && !sink->rows_moved) {
        store_script(store, packed_schema_sql);
        sink->rows_moved = true;
    }
    sink->first_id = sink->next_id =
        1 + store_integer(store,
                          sink->rows_moved
                              ? "SELECT max(ifnull((SELECT max(id) FROM nxp_call_row), 0),"
                                " ifnull((SELECT first_call_id + calls - 1 FROM nxp_block"
                                " ORDER BY id DESC LIMIT 1), 0))"
                              : "SELECT max(id) FROM nxp_call",
                          NULL, 0);
}

void sink_save(call_sink *sink)
{
    if (sink->next_id > sink->first_id)
        store_run(sink->store,
                  "UPDATE nxp_trace SET first_call_id = ifnull(first_call_id, ?),"
                  " last_call_id = ? WHERE id = ?",
                  SQL_VALUES(SQL_INT(sink->first_id), SQL_INT(sink->next_id - 1),
                             SQL_INT(sink->store->trace_id)));
}

void sink_free(call_sink *sink)
{
    buffer_free(&sink->scratch);
}
