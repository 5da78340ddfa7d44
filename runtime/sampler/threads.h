/* The threads of one process, as they come and go. */
#ifndef SAMPLER_THREADS_H
#define SAMPLER_THREADS_H

#include "frames.h"

typedef struct sampled_thread {
    struct sampled_thread *next;
    DWORD id;
    HANDLE handle; /* keeps the id from being used again */
    bool may_hold; /* the handle has the rights for it */
    uint64_t first_seen;
    char *name; /* or NULL */
    uint64_t name_due;

    /* For holds. */
    uint64_t teb, stack_base, stack_limit;
    uint32_t program_suspensions;

    /* Its last sample. */
    frame *stack; /* or NULL */
    uint64_t address, stack_pointer;
    uint8_t state, flags;

    /* Its time is accounted for up to `covered`. It is known not to have run up to `unchanged`. */
    uint64_t covered, unchanged;
    uint64_t look_due, hold_due, busy_until;
    unsigned eager_looks; /* a new thread counts as busy for this many more */
    uint64_t cycles;
    bool is_settling; /* the last hold has itself cost it some cycles */
    uint64_t processor_ticks, processor_changed;
    int64_t unexplained_ticks; /* processor time less the weights of its running samples */

    bool is_marked; /* the log refers to it */
    bool is_name_written, is_end_written;
    file_id written;
} sampled_thread;

typedef struct {
    HANDLE process;
    HANDLE newest; /* where the search for new threads goes on */
    sampled_thread *living, *ended;
} thread_list;

/* Returns a thread that is not yet in the list, after adding it. NULL when there are no more. */
sampled_thread *threads_adopt(thread_list *threads);
/* Moves *link from the living to the ended. */
void threads_retire(thread_list *threads, sampled_thread **link);
/* Makes *link the first of the living, and puts those before it last. */
void threads_rotate(thread_list *threads, sampled_thread **link);
/* Frees the ended threads that are not marked, and clears the marks. */
void threads_sweep(thread_list *threads);
void threads_free(thread_list *threads);

/* The address of its TEB. Wine gives 0 until the thread has started. */
uint64_t thread_teb(sampled_thread *thread);
void thread_read_name(sampled_thread *thread);
/* Its processor time so far, which moves in steps of 10 to 16 ms. */
bool thread_processor_ticks(const sampled_thread *thread, uint64_t *ticks);

#endif
