/* What else happened during the call: other threads' calls, and the program's marks.
 *
 * Samples say better where a thread was, since they see libraries. Hooks serve where there are
 * none. */
#include "analysis/why/why_parts.h"

#include "why_marks.sql.h"

enum { MARKS = 5 };

typedef struct {
    int64_t thread_id;
    const profile_procedure *procedure;
    int64_t own_ns;
} thread_time;

typedef ARRAY_OF(thread_time) thread_times;

why_thread *why_thread_of(call_explanation *why, thread_key key, const char *name)
{
    for (size_t i = why->threads.count; i-- > 0;) {
        if (thread_keys_equal(why->threads.items[i].key, key))
            return &why->threads.items[i];
    }
    *ARRAY_PUSH(&why->threads) = (why_thread){
        .key = key, .name = kept_copy(name), .running = NAN, .waiting = NAN, .queued = NAN};
    return &why->threads.items[why->threads.count - 1];
}

static void read_times(const call_explanation *why, thread_times *times)
{
    const subject_call *slow = &why->call;
    call_filter filter = {.from_ns = slow->start_ns,
                          .to_ns = slow->end_ns + 1,
                          .whole_run = true,
                          .abandoned = true,
                          .no_stacks = true};
    call_cursor *cursor = calls_open(&why->subject.run->input, &why->subject.run->profile, &filter);
    id_map callees = {0};
    pointer_map places = {0};

    for (const run_call *call; (call = calls_next(cursor));) {
        if (call->thread_id == slow->thread_id || !call->procedure)
            continue;
        uint64_t key = id_pair((uint64_t)call->thread_id,
                               profile_index(&why->subject.run->profile, call->procedure));
        thread_time *time =
            ARRAY_ITEM_FOR(times, &places, key, call->thread_id, call->procedure, 0);

        time->own_ns += why_own_ns(&callees, call, slow->start_ns, slow->end_ns);
    }
    id_map_free(&callees);
    map_free(&places, NULL);
    calls_close(cursor);
}

DEFINE_ORDER(by_thread_longest_first, thread_time, COMPARE(a->thread_id, b->thread_id),
             COMPARE(b->own_ns, a->own_ns));

static void add_traced_threads(call_explanation *why)
{
    thread_times times = {0};

    if (why->subject.run->health.threads > 1)
        read_times(why, &times);
    ARRAY_SORT(&times, by_thread_longest_first);
    for (size_t i = 0; i < times.count; i++) {
        const thread_time *time = &times.items[i];

        if (!time->own_ns || (i && time[-1].thread_id == time->thread_id))
            continue;

        traced_thread traced = subject_read_thread(why->subject.run, time->thread_id);
        why_thread *thread = why_thread_of(why, traced.key, traced.name);
        if (!thread->procedure && !thread->library) {
            thread->procedure = time->procedure;
            thread->seconds = (double)time->own_ns / 1e9;
        }
    }
    ARRAY_FREE(&times);
}

DEFINE_ORDER(most_awaited_first, why_thread, COMPARE(b->awaited, a->awaited),
             COMPARE(fmax(b->running, 0), fmax(a->running, 0)), COMPARE(b->seconds, a->seconds),
             COMPARE(a->key.system_id, b->key.system_id));

static void load_marks(call_explanation *why)
{
    run_query query = query_start(&why->subject.run->input, why_marks_sql);
    double start = (double)why->call.start_ns / 1e9;

    query_bind_number(&query, ":from", start);
    query_bind_number(&query, ":to", (double)why->call.end_ns / 1e9);
    query_bind_integer(&query, ":limit", MARKS);
    while (query_next(&query)) {
        why_mark *mark = ARRAY_PUSH(&why->marks);

        mark->seconds = query_number(&query) - start;
        mark->text = kept_copy(query_text(&query));
    }
}

void why_load_meanwhile(call_explanation *why)
{
    add_traced_threads(why);
    why_follow_waits(why);
    load_marks(why);
    ARRAY_SORT(&why->threads, most_awaited_first);
}
