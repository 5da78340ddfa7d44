/* The two threads take turns with `job` and `context`, and each passes the turn by a signal. */
#include "support/worker.h"

#include "support/memory.h"
#include "support/platform.h"

struct worker {
    platform_thread *thread;
    platform_signal *given, *done;
    void (*job)(void *context); /* NULL ends the thread */
    void *context;
    bool is_busy;
};

static void serve(void *context)
{
    worker *helper = context;

    for (platform_signal_await(helper->given); helper->job; platform_signal_await(helper->given)) {
        helper->job(helper->context);
        platform_signal_raise(helper->done);
    }
}

static void discard(worker *helper)
{
    platform_signal_free(helper->given);
    platform_signal_free(helper->done);
    free(helper);
}

worker *worker_start(void)
{
    worker *helper = memory_alloc(1, sizeof *helper);

    helper->given = platform_signal_new();
    helper->done = platform_signal_new();
    if (helper->given && helper->done && (helper->thread = platform_thread_start(serve, helper)))
        return helper;
    discard(helper);
    return NULL;
}

void worker_give(worker *helper, void (*job)(void *context), void *context)
{
    if (!helper) {
        job(context);
        return;
    }
    worker_wait(helper);
    helper->job = job;
    helper->context = context;
    helper->is_busy = true;
    platform_signal_raise(helper->given);
}

void worker_wait(worker *helper)
{
    if (!helper || !helper->is_busy)
        return;
    platform_signal_await(helper->done);
    helper->is_busy = false;
}

void worker_stop(worker *helper)
{
    if (!helper)
        return;
    worker_give(helper, NULL, NULL);
    platform_thread_join(helper->thread);
    discard(helper);
}
