/* Threads and their signals on POSIX. */
#include "support/memory.h"
#include "support/platform.h"

#include <pthread.h>
#include <semaphore.h>

struct platform_thread {
    pthread_t handle;
    void (*run)(void *context);
    void *context;
};

struct platform_signal {
    sem_t count;
};

static void *enter(void *context)
{
    const platform_thread *thread = context;

    thread->run(thread->context);
    return NULL;
}

platform_thread *platform_thread_start(void (*run)(void *context), void *context)
{
    platform_thread *thread = memory_alloc(1, sizeof *thread);

    thread->run = run;
    thread->context = context;
    if (pthread_create(&thread->handle, NULL, enter, thread) == 0)
        return thread;
    free(thread);
    return NULL;
}

void platform_thread_join(platform_thread *thread)
{
    pthread_join(thread->handle, NULL);
    free(thread);
}

platform_signal *platform_signal_new(void)
{
    platform_signal *signal = memory_alloc(1, sizeof *signal);

    sem_init(&signal->count, 0, 0);
    return signal;
}

void platform_signal_raise(platform_signal *signal)
{
    sem_post(&signal->count);
}

void platform_signal_await(platform_signal *signal)
{
    while (sem_wait(&signal->count) != 0) { /* it was interrupted */
    }
}

void platform_signal_free(platform_signal *signal)
{
    sem_destroy(&signal->count);
    free(signal);
}
