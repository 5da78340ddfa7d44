/* Instrumented TLS callbacks on both sides of the runtime's own. */
#include "case_win32.h"

static DWORD worker_id;

LEAF(early_on_worker)
LEAF(late_on_worker)

KEPT static void NTAPI early(void *module, DWORD reason, void *reserved)
{
    (void)module, (void)reason, (void)reserved;
    if (GetCurrentThreadId() == worker_id)
        early_on_worker();
}

KEPT static void NTAPI late(void *module, DWORD reason, void *reserved)
{
    (void)module, (void)reason, (void)reserved;
    if (GetCurrentThreadId() == worker_id)
        late_on_worker();
}

TLS_CALLBACK("AA", early);
TLS_CALLBACK("Y", late);

KEPT static DWORD WINAPI worker(void *unused)
{
    (void)unused;
    return 0;
}

int main(void)
{
    REPEAT (100) {
        HANDLE thread = CreateThread(NULL, 0, worker, NULL, CREATE_SUSPENDED, &worker_id);

        ResumeThread(thread);
        join_thread(thread);
    }
    worker_id = 0;
    return 0;
}
