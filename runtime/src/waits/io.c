/* Waits for reads and writes, and on completion ports.
 *
 * A read or write that takes NXP_BRIEF_NS counts as a wait, though the system may have been copying
 * all the while. A posted packet is known by its contents. */
#include "nxp_hash.h"
#include "waits/families.h"
#include "waits/wait.h"

static bool before_io(nxp_call *call)
{
    return nxp_wait_begin(call, nxp_call_detail(call), call->arguments[0], 0);
}

static void after_io(nxp_call *call)
{
    const nxp_wait *wait = nxp_wait_end(call);

    if (wait)
        nxp_wait_record_cause(wait, NXP_CAUSE_IO);
}

/* The system will set the operation's event, at a time that is not seen. */
static void after_transfer(nxp_call *call)
{
    bool is_pending = !(BOOL)call->result && GetLastError() == ERROR_IO_PENDING;
    uint64_t event = nxp_wait_of(call)->event;

    after_io(call);
    if (!is_pending || !event)
        return;
    nxp_signals_take(event, NXP_MOST_TOKENS, 0);
    nxp_signal_add(
        &(nxp_signal){.state.tokens = 1, .object = event, .done = UINT64_MAX, .kind = NXP_WAIT_IO});
}

/* Another thread can free the OVERLAPPED before the call returns. */
static bool before_read_or_write(nxp_call *call)
{
    const OVERLAPPED *overlapped = (const OVERLAPPED *)call->arguments[4];

    nxp_wait_of(call)->event = overlapped ? (uintptr_t)overlapped->hEvent & ~1ULL : 0;
    return before_io(call);
}

static bool before_result(nxp_call *call)
{
    return (DWORD)call->arguments[3] && before_io(call);
}

static void after_result(nxp_call *call)
{
    DWORD error = (BOOL)call->result ? 0 : GetLastError();
    const nxp_wait *wait = nxp_wait_end(call);

    if (wait)
        nxp_wait_record_cause(wait, error == WAIT_TIMEOUT         ? NXP_CAUSE_TIMEOUT
                                    : error == WAIT_IO_COMPLETION ? NXP_CAUSE_APC
                                                                  : NXP_CAUSE_IO);
}

static uint64_t packet_object(uint64_t port, DWORD bytes, uint64_t key, uint64_t overlapped)
{
    uint64_t hash = nxp_hash_word(nxp_hash_word(nxp_hash_word(port, bytes), key), overlapped);

    return NXP_OBJECT_HASH | hash >> 3;
}

static bool before_post(nxp_call *call)
{
    const uint64_t *given = call->arguments;

    return nxp_wait_signal(call, NXP_WAIT_PORT,
                           packet_object(given[0], (DWORD)given[1], given[2], given[3]), 1, 0);
}

static bool before_dequeue(nxp_call *call)
{
    nxp_wait_join(call->arguments[0]);
    return nxp_wait_begin(call, NXP_WAIT_PORT, call->arguments[0], 0);
}

/* A packet that nobody posted is that of an operation, if it names one. */
static nxp_waker waker_of_packet(const nxp_wait *wait, DWORD bytes, uint64_t key,
                                 const OVERLAPPED *overlapped)
{
    nxp_waker waker =
        nxp_waker_of_signal(packet_object(wait->object, bytes, key, (uintptr_t)overlapped),
                            wait->span, nxp_wait_has_rivals(wait->object));

    if (waker.verdict == NXP_VERDICT_UNSEEN && overlapped)
        return (nxp_waker){.verdict = NXP_VERDICT_FOUND, .cause = NXP_CAUSE_IO};
    return waker;
}

static nxp_waker failure(DWORD error)
{
    return (nxp_waker){.verdict = NXP_VERDICT_FOUND,
                       .cause = error == WAIT_TIMEOUT         ? NXP_CAUSE_TIMEOUT
                                : error == WAIT_IO_COMPLETION ? NXP_CAUSE_APC
                                                              : NXP_CAUSE_FAILED};
}

static void after_dequeue(nxp_call *call)
{
    const uint64_t *given = call->arguments;
    nxp_waker waker = failure(GetLastError());
    const nxp_wait *wait = nxp_wait_end(call);
    const OVERLAPPED *overlapped = given[3] ? *(const OVERLAPPED **)given[3] : NULL;

    if (wait && (BOOL)call->result)
        waker = waker_of_packet(wait, *(DWORD *)given[1], *(uint64_t *)given[2], overlapped);
    else if (overlapped)
        waker.cause = NXP_CAUSE_IO;
    if (wait && (DWORD)given[4])
        nxp_wait_record(wait, waker);
    nxp_wait_leave(given[0]);
}

/* The first packet ended the wait. */
static void after_dequeue_several(nxp_call *call)
{
    const uint64_t *given = call->arguments;
    const OVERLAPPED_ENTRY *entries = (const OVERLAPPED_ENTRY *)given[1];
    nxp_waker waker = failure(GetLastError());
    const nxp_wait *wait = nxp_wait_end(call);
    ULONG count = wait && (BOOL)call->result ? *(ULONG *)given[3] : 0;

    for (ULONG i = 0; i < count; i++) {
        nxp_waker one = waker_of_packet(wait, entries[i].dwNumberOfBytesTransferred,
                                        entries[i].lpCompletionKey, entries[i].lpOverlapped);

        waker = i == 0 ? one : waker;
    }
    if (wait && (DWORD)given[4])
        nxp_wait_record(wait, waker);
    nxp_wait_leave(given[0]);
}

static const nxp_import_hook hooks[] = {
    {"ReadFile", before_read_or_write, after_transfer, .detail = NXP_WAIT_READ},
    {"WriteFile", before_read_or_write, after_transfer, .detail = NXP_WAIT_WRITE},
    {"ReadConsoleW", before_io, after_io, .detail = NXP_WAIT_READ},
    {"ReadConsoleA", before_io, after_io, .detail = NXP_WAIT_READ},
    {"FlushFileBuffers", before_io, after_io, .detail = NXP_WAIT_IO},
    {"GetOverlappedResult", before_result, after_result, .detail = NXP_WAIT_IO},
    {"GetOverlappedResultEx", before_result, after_result, .detail = NXP_WAIT_IO},
    {"PostQueuedCompletionStatus", before_post, .after = nxp_wait_signalled_if_true},
    {"GetQueuedCompletionStatus", before_dequeue, .after = after_dequeue},
    {"GetQueuedCompletionStatusEx", before_dequeue, .after = after_dequeue_several},
};

NXP_WAIT_FAMILY(nxp_io_hooks, hooks);
