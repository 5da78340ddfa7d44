/* The two threads take turns with `job` and `context`, and each passes the turn by a semaphore.
 * On Windows these calls are mingw-w64's. */
#include "support/worker.h"

#include "support/memory.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>

struct worker {
    pthread_t thread;
    sem_t given, done;
    void (*job)(void *context); /* NULL ends the thread */
    void *context;
    bool is_busy;
};

static void await(sem_t *turn)
{
    while (sem_wait(turn) != 0 && errno == EINTR)
        continue;
}

static void *serve(void *context)
{
    worker *helper = context;

    for (await(&helper->given); helper->job; await(&helper->given)) {
        helper->job(helper->context);
        sem_post(&helper->done);
    }
    return NULL;
}

static void discard(worker *helper)
{
    sem_destroy(&helper->given);
    sem_destroy(&helper->done);
    free(helper);
}

worker *worker_start(void)
{
    worker *helper = memory_alloc(1, sizeof *helper);

    if (sem_init(&helper->given, 0, 0) == 0 && sem_init(&helper->done, 0, 0) == 0 &&
        pthread_create(&helper->thread, NULL, serve, helper) == 0)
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
    sem_post(&helper->given);
}

void worker_wait(worker *helper)
{
    if (!helper || !helper->is_busy)
        return;
    await(&helper->done);
    helper->is_busy = false;
}

void worker_stop(worker *helper)
{
    if (!helper)
        return;
    worker_give(helper, NULL, NULL);
    pthread_join(helper->thread, NULL);
    discard(helper);
}
