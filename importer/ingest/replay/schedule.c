/* Which thread runs which fiber, and which frames a loss cuts off.
 *
 * The runtime sees a switch only at the next hook, so a thread can take a fiber that another one
 * still seems to run. A fiber with no runner and no frames is freed. */
#include "ingest/replay/payloads.h"

replay_fiber *replay_find_fiber(trace_replay *replay, uint32_t id)
{
    replay_fiber *fiber = map_get(&replay->fibers, id);

    if (!fiber) {
        fiber = fiber_new(&replay->ledger.root, id);
        map_set(&replay->fibers, id, fiber);
    }
    return fiber;
}

static void forget(trace_replay *replay, replay_fiber *fiber)
{
    map_set(&replay->suspended, fiber->id, NULL);
    map_set(&replay->fibers, fiber->id, NULL);
    fiber_free(fiber);
}

void replay_drop_fiber(trace_replay *replay, uint32_t id, open_reason reason)
{
    replay_fiber *fiber = map_get(&replay->fibers, id);

    if (!fiber)
        return;
    replay->open_frames -= fiber_depth(fiber);
    fiber_drop(fiber, replay->store, reason);
    if (!fiber->runner)
        forget(replay, fiber);
}

void replay_suspend(trace_replay *replay, replay_thread *thread)
{
    replay_fiber *fiber = thread->fiber;

    if (!fiber)
        return;
    thread->fiber = NULL;
    fiber->runner = NULL;
    if (fiber_depth(fiber) > 0)
        map_set(&replay->suspended, fiber->id, fiber);
    else
        forget(replay, fiber);
}

void replay_run_fiber(trace_replay *replay, replay_thread *thread, uint32_t id)
{
    if (thread->fiber && thread->fiber->id == id)
        return;
    replay_suspend(replay, thread);

    replay_fiber *fiber = replay_find_fiber(replay, id);

    if (fiber->runner) {
        /* The damaged block may have been the other thread's, and have changed this fiber. */
        if (fiber->runner->damage_seen != replay->damage)
            replay_drop_fiber(replay, id, OPEN_DAMAGE);
        fiber->runner->fiber = NULL;
    }
    map_set(&replay->suspended, id, NULL);
    fiber->runner = thread;
    thread->fiber = fiber;
}

static void drop_each(trace_replay *replay, const pointer_map *fibers, open_reason reason)
{
    slot_array entries = map_sorted(fibers);

    for (size_t i = 0; i < entries.count; i++)
        replay_drop_fiber(replay, (uint32_t)entries.items[i].key, reason);
    ARRAY_FREE(&entries);
}

void replay_lose_events(trace_replay *replay, replay_thread *thread, open_reason reason)
{
    payloads_lose(replay, thread);
    if (thread) {
        replay_suspend(replay, thread);
        thread->loop_frame_end = 0;
    } else {
        replay->damage++;
    }
    drop_each(replay, &replay->suspended, reason);
    map_free(&replay->suspended, NULL);
}

void replay_drop_all(trace_replay *replay)
{
    drop_each(replay, &replay->fibers, OPEN_TRACE_END);
}
