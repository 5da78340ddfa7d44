/* Work on the thread pool.
 *
 * A pool's threads wait inside ntdll, where no hook sees them. So each callback is given a thunk,
 * and the time since the thread's last one is its wait, which the submitter ended. */
#include "base/clock.h"
#include "base/state.h"
#include "hook/emit.h"
#include "imports/hooks.h"
#include "imports/links.h"
#include "nxp_hash.h"
#include "waits/families.h"
#include "waits/wait.h"

/* The hooks on callbacks, by their places in the table. */
typedef enum callback_form { OF_WORK, SIMPLE, OF_ITEM } callback_form;

static uint64_t item_object(uint64_t callback, uint64_t context)
{
    return NXP_OBJECT_HASH | nxp_hash_word(callback, context) >> 3;
}

static uint64_t object_of_callback(const nxp_call *call)
{
    callback_form form = nxp_call_detail(call);

    return form == OF_WORK
               ? call->arguments[2]
               : item_object((uintptr_t)call->link->target, call->arguments[form == SIMPLE]);
}

/* The thread was not idle if it has made any event since its last callback. */
static bool before_callback(nxp_call *call)
{
    const nxp_thread *thread = nxp_wait_thread();
    uint64_t object = object_of_callback(call);
    uint64_t frame = (uintptr_t)call->link->target + 1;
    nxp_wait wait = {.span.end = nxp_clock_now(), .object = object, .kind = NXP_WAIT_POOL_IDLE};
    nxp_waker waker = nxp_waker_of_signal(
        object, (nxp_span){nxp_signals_of(object)->lost_until, wait.span.end}, true);

    if (thread && thread->wait.idle_position == thread->position &&
        thread->wait.idle_capture == nxp_base_state->beacon->capture)
        wait.span.start = thread->wait.idle_since;
    if (!wait.span.start)
        wait.span.start = waker.time;
    if (wait.span.start && (!waker.time || waker.time >= wait.span.start)) {
        wait.stack = nxp_define(NXP_DEFINITION_STACK, &frame, sizeof frame);
        nxp_wait_record(&wait, waker);
    }
    return true;
}

static void after_callback(nxp_call *call)
{
    nxp_thread *thread = nxp_emit_is_wanted() ? nxp_wait_thread() : NULL;
    uint64_t frame = (uintptr_t)call->link->target + 1;

    if (!thread)
        return;
    thread->wait.idle_since = nxp_clock_now();
    thread->wait.idle_position = thread->position;
    thread->wait.idle_capture = nxp_base_state->beacon->capture;
    if (nxp_call_detail(call) == OF_WORK)
        nxp_wait_signal_now(NXP_WAIT_POOL_CALLBACKS, NXP_OBJECT_WORK_END | call->arguments[2],
                            nxp_define(NXP_DEFINITION_STACK, &frame, sizeof frame),
                            NXP_SIGNAL_RELEASE);
}

static void wrap_callback(nxp_call *call)
{
    call->arguments[0] = (uintptr_t)nxp_link_to(&nxp_pool_hooks.hooks[nxp_call_detail(call)],
                                                (const void *)call->arguments[0]);
}

static bool before_create_work(nxp_call *call)
{
    wrap_callback(call);
    return true;
}

/* Work that was cancelled has left its signals at this address. */
static void after_create_work(nxp_call *call)
{
    nxp_signals_take(call->result, NXP_MOST_TOKENS, 0);
}

static bool before_submit_work(nxp_call *call)
{
    return nxp_wait_signal(call, NXP_WAIT_POOL_IDLE, call->arguments[0], 1, 0);
}

static bool before_submit_item(nxp_call *call)
{
    uint64_t object = item_object(call->arguments[0], call->arguments[1]);

    wrap_callback(call);
    return nxp_wait_signal(call, NXP_WAIT_POOL_IDLE, object, 1, 0);
}

static bool before_wait(nxp_call *call)
{
    return nxp_wait_begin(call, NXP_WAIT_POOL_CALLBACKS, call->arguments[0], 0);
}

static void after_wait(nxp_call *call)
{
    const nxp_wait *wait = nxp_wait_end(call);

    if (wait)
        nxp_wait_record(wait,
                        nxp_waker_of_lock(NXP_OBJECT_WORK_END | wait->object, wait->span, false));
    if ((BOOL)call->arguments[1])
        nxp_signals_take(call->arguments[0], NXP_MOST_TOKENS, 0);
}

static const nxp_import_hook hooks[] = {
    [OF_WORK] = {NULL, before_callback, after_callback, .detail = OF_WORK},
    [SIMPLE] = {NULL, before_callback, after_callback, .detail = SIMPLE},
    [OF_ITEM] = {NULL, before_callback, after_callback, .detail = OF_ITEM},
    {"CreateThreadpoolWork", before_create_work, after_create_work, .detail = OF_WORK},
    {"SubmitThreadpoolWork", before_submit_work, .after = nxp_wait_signalled},
    {"TrySubmitThreadpoolCallback", before_submit_item, nxp_wait_signalled_if_true,
     .detail = SIMPLE},
    {"QueueUserWorkItem", before_submit_item, nxp_wait_signalled_if_true, .detail = OF_ITEM},
    {"WaitForThreadpoolWorkCallbacks", before_wait, .after = after_wait},
};

NXP_WAIT_FAMILY(nxp_pool_hooks, hooks);
