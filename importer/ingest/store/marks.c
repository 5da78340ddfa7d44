/* Fills nxp_frame, nxp_mark and nxp_text. */
#include "ingest/store/marks.h"

void store_frame(trace_store *store, int64_t thread_id, int64_t start, uint64_t end)
{
    static const batch_shape shape = {BATCH_FRAME, "INSERT OR ROLLBACK INTO nxp_frame",
                                      "(NULL,?,?,?,?)", ""};

    STORE_ADD_VALUES(store, &shape, store->trace_id, thread_id, start, store_number(end));
}

void store_mark(trace_store *store, int64_t thread_id, uint64_t time, uint32_t text,
                int64_t stack_id)
{
    static const batch_shape shape = {BATCH_MARK, "INSERT OR ROLLBACK INTO nxp_mark",
                                      "(NULL,?,?,?,?,?)", ""};

    STORE_ADD_VALUES(store, &shape, store->trace_id, thread_id, store_number(time), text,
                     stack_id ? stack_id : STORE_NULL);
}

bool store_text(trace_store *store, uint32_t id, const char *text)
{
    return store_run(store, "INSERT OR IGNORE INTO nxp_text VALUES (NULL, ?, ?, ?)",
                     SQL_VALUES(SQL_INT(store->trace_id), SQL_INT(id), SQL_TEXT(text)));
}
