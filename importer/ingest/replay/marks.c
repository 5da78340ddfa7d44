/* Fills nxp_frame, nxp_mark and nxp_text. */
#include "ingest/replay/marks.h"

#include "ingest/replay/payloads.h"

static void read_event(void *replay, const payload_event *event)
{
    static const batch_shape frame = {BATCH_FRAME, "INSERT OR ROLLBACK INTO nxp_frame",
                                      "(NULL,?,?,?,?)", ""};
    static const batch_shape mark = {BATCH_MARK, "INSERT OR ROLLBACK INTO nxp_mark",
                                     "(NULL,?,?,?,?,?)", ""};
    trace_store *store = ((trace_replay *)replay)->store;
    replay_thread *thread = event->thread;

    if (event->kind == NXP_PAYLOAD_MARK && event->is_new)
        STORE_ADD_VALUES(store, &mark, store->trace_id, thread->id, store_number(event->time),
                         store_number(event->fields[0]),
                         event->node->key.id ? event->node->key.id : STORE_NULL);
    if (event->kind != NXP_PAYLOAD_LOOP_FRAME)
        return;
    if (event->is_new)
        STORE_ADD_VALUES(store, &frame, store->trace_id, thread->id,
                         thread->loop_frame_end ? store_number(thread->loop_frame_end - 1)
                                                : STORE_NULL,
                         store_number(event->time));
    thread->loop_frame_end = event->time + 1;
}

const payload_reader marks_reader = {.first = 1, .last = 2, .event = read_event};

bool store_text(trace_store *store, uint32_t id, const char *text)
{
    return store_run(store, "INSERT OR IGNORE INTO nxp_text VALUES (NULL, ?, ?, ?)",
                     SQL_VALUES(SQL_INT(store->trace_id), SQL_INT(id), SQL_TEXT(text)));
}
