/* The threads of a trace: their lives, and the sequence of their blocks. */
#include "ingest/read/limits.h"
#include "ingest/replay/replay.h"

#include <inttypes.h>

static replay_thread *new_thread(trace_replay *replay, uint32_t source_id)
{
    replay_thread *thread = memory_alloc(1, sizeof *thread);

    if (replay->threads.count >= LIMIT_LIVE_THREADS)
        store_refuse(replay->store, "it has more threads at once than the limit of %d",
                     LIMIT_LIVE_THREADS);
    thread->id = store_new_thread(replay->store, source_id);
    thread->source_id = source_id;
    thread->sequenced = replay->from_zero && !replay->snapshot;
    map_set(&replay->threads, source_id, thread);
    return thread;
}

replay_thread *replay_find_thread(trace_replay *replay, uint32_t source_id)
{
    replay_thread *thread = map_get(&replay->threads, source_id);

    if (!thread) {
        thread = new_thread(replay, source_id);
        issues_add(replay->issues, ISSUE_UNDEFINED_THREAD, (issue_place){source_id, -1, -1},
                   "thread %" PRIu32 " was used without a definition; its calls are kept",
                   source_id);
    }
    thread->changed = true;
    return thread;
}

void replay_end_thread(trace_replay *replay, uint32_t source_id)
{
    replay_thread *thread = map_get(&replay->threads, source_id);

    if (!thread)
        return;
    replay_suspend(replay, thread);
    store_thread_activity(replay->store, thread->id, &thread->activity, true);
    map_set(&replay->threads, source_id, NULL);
    replay_free_thread(thread);
}

void replay_free_thread(void *thread)
{
    ARRAY_FREE(&((replay_thread *)thread)->counted);
    free(thread);
}

bool replay_was_counted(const replay_thread *thread, uint64_t start, uint64_t end)
{
    const counted_span *spans = thread->counted.items;

    for (size_t i = thread->counted.count; i > 0 && spans[i - 1].to >= end; i--)
        if (spans[i - 1].from <= (spans[i - 1].inherits ? end : start))
            return true;
    return false;
}

void replay_define_thread(trace_replay *replay, const trace_record *record)
{
    uint32_t source_id = record->thread.thread;
    replay_thread *thread = map_get(&replay->threads, source_id);

    /* Format 2 numbers threads as Windows does, so a second definition is a new thread. */
    if (!thread || thread->defined) {
        replay_end_thread(replay, source_id);
        thread = new_thread(replay, source_id);
    }
    thread->defined = true;
    store_thread_definition(replay->store, thread->id, record);
    if (replay->snapshot) {
        store_join_thread(replay->store, thread->id);
        store_load_counted(replay->store, thread->id, &thread->counted);
    }
}

void replay_note_time(replay_thread *thread, uint64_t time)
{
    thread_activity *activity = &thread->activity;

    if (!activity->seen || time < activity->first_time)
        activity->first_time = time;
    if (!activity->seen || time > activity->last_time)
        activity->last_time = time;
    activity->seen = true;
}

replay_thread *replay_begin_block(trace_replay *replay, uint32_t source_id, uint64_t sequence)
{
    replay_thread *thread = replay_find_thread(replay, source_id);

    if (thread->sequenced && sequence != thread->next_sequence) {
        issues_add(replay->issues, ISSUE_DISCONTINUITY,
                   (issue_place){source_id, store_number(sequence), -1},
                   "block %" PRIu64 " came where block %" PRIu64 " was due", sequence,
                   thread->next_sequence);
        replay_lose_events(replay, thread,
                           thread->damage_seen == replay->damage ? OPEN_DISCONTINUITY
                                                                 : OPEN_DAMAGE);
    }
    thread->sequenced = true;
    thread->next_sequence = sequence + 1;
    thread->damage_seen = replay->damage;
    return thread;
}
