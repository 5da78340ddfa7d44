/* A second thread, which does one job at a time for the thread that owns it. */
#ifndef SUPPORT_WORKER_H
#define SUPPORT_WORKER_H

typedef struct worker worker;

/* NULL if the system has no thread to give. That too is a worker, which does each job at once. */
worker *worker_start(void);
/* Waits for the job before, then begins this one. */
void worker_give(worker *helper, void (*job)(void *context), void *context);
/* Afterwards the owner sees all that the job did. */
void worker_wait(worker *helper);
/* Waits, and frees it. */
void worker_stop(worker *helper);

#endif
