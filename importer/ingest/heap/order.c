/* Merges the threads' steps by time.
 *
 * A file holds them thread by thread, for one pass of the writer at a time. So only about one
 * pass's steps wait here. */
#include "ingest/heap/heap.h"

enum { PREFETCH_STEPS = 8 };

/* A binary heap of the threads that have steps, with the earliest first. */
typedef ARRAY_OF(heap_thread *) thread_queue;

heap_thread *heap_find_thread(heap_reader *heap, uint32_t number)
{
    heap_thread *thread = map_get(&heap->threads, number);

    if (!thread) {
        thread = memory_alloc(1, sizeof *thread);
        thread->actor.id = number;
        map_set(&heap->threads, number, thread);
        heap->threads_seen++;
    }
    return thread;
}

void heap_free_thread(void *thread)
{
    ARRAY_FREE(&((heap_thread *)thread)->steps);
    buffer_free(&((heap_thread *)thread)->log.entries);
    free(thread);
}

static uint64_t next_time(const heap_thread *thread)
{
    return thread->next < thread->steps.count ? thread->steps.items[thread->next].time : UINT64_MAX;
}

static void sift_down(thread_queue *queue, size_t at)
{
    heap_thread *thread = queue->items[at];

    for (size_t child; (child = 2 * at + 1) < queue->count; at = child) {
        child += child + 1 < queue->count &&
                 next_time(queue->items[child + 1]) < next_time(queue->items[child]);
        if (next_time(thread) <= next_time(queue->items[child]))
            break;
        queue->items[at] = queue->items[child];
    }
    queue->items[at] = thread;
}

/* A coarse clock can give one time to steps of two threads. Then the first to go is one that fits
 * the live blocks. Returns the place of such a thread at or below `at`, or SIZE_MAX. */
static size_t find_fitting(const heap_reader *heap, const thread_queue *queue, size_t at,
                           uint64_t time)
{
    if (at >= queue->count || next_time(queue->items[at]) != time)
        return SIZE_MAX;
    if (account_expects(&heap->account, &queue->items[at]->steps.items[queue->items[at]->next]))
        return at;

    size_t found = find_fitting(heap, queue, 2 * at + 1, time);

    return found != SIZE_MAX ? found : find_fitting(heap, queue, 2 * at + 2, time);
}

static void take_step(heap_reader *heap, heap_thread *thread)
{
    const heap_step *step = &thread->steps.items[thread->next++];
    const arena_account *arena = &heap->account.arenas[ARENA_HEAP];

    if (thread->next + PREFETCH_STEPS < thread->steps.count && arena->blocks.slots)
        __builtin_prefetch(
            &arena->blocks.slots[map_home(&arena->blocks, step[PREFETCH_STEPS].address)]);
    if (step->time >= heap->level.end)
        heap_next_level(heap, step->time);
    account_apply(&heap->account, &thread->actor, step);
    if (arena->live_bytes > heap->level.most_bytes)
        heap->level.most_bytes = arena->live_bytes;
}

static void merge(heap_reader *heap, thread_queue *queue, uint64_t until)
{
    for (size_t i = queue->count / 2; i-- > 0;)
        sift_down(queue, i);
    for (uint64_t time; queue->count && (time = next_time(queue->items[0])) < until;) {
        bool is_tied = (queue->count > 1 && next_time(queue->items[1]) == time) ||
                       (queue->count > 2 && next_time(queue->items[2]) == time);
        size_t at = is_tied ? find_fitting(heap, queue, 0, time) : 0;

        at = at == SIZE_MAX ? 0 : at;
        take_step(heap, queue->items[at]);
        sift_down(queue, at);
    }
}

static void drop_taken(heap_reader *heap, heap_thread *thread)
{
    size_t left = thread->steps.count - thread->next;

    for (size_t i = 0; i < left && thread->next; i++)
        thread->steps.items[i] = thread->steps.items[thread->next + i];
    heap->waiting_steps -= thread->next;
    thread->steps.count = left;
    thread->next = 0;
    if (left || map_get(&heap->replay->threads, thread->actor.id))
        return;
    heap_write_log(heap, thread);
    map_set(&heap->threads, thread->actor.id, NULL);
    heap_free_thread(thread);
}

void heap_settle(heap_reader *heap, uint64_t time)
{
    slot_array threads = map_sorted(&heap->threads);
    thread_queue queue = {0};

    for (size_t i = 0; i < threads.count; i++)
        if (next_time(threads.items[i].value) < time)
            *ARRAY_PUSH(&queue) = threads.items[i].value;
    merge(heap, &queue, time);
    for (size_t i = 0; i < threads.count; i++)
        drop_taken(heap, threads.items[i].value);
    heap->latest_thread = NULL;
    ARRAY_FREE(&queue);
    ARRAY_FREE(&threads);
}
