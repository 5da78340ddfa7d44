#include "base/lock.h"

#include "base/seam.h"
#include "base/state.h"
#include "base/text.h"
#include "base/wake.h"

bool nxp_lock_init(void)
{
    nxp_base_state->lock.mutex = CreateMutexW(NULL, FALSE, NULL);
    return nxp_base_state->lock.mutex != NULL;
}

static void clear_journal(nxp_lock *lock)
{
    lock->sealed = false;
    nxp_order_stores();
    lock->count = 0;
    lock->copy_size = 0;
}

static void recover(nxp_lock *lock)
{
    if (lock->sealed)
        nxp_journal_commit();
    clear_journal(lock);
    nxp_seam.recover();
}

bool nxp_lock_acquire(DWORD timeout_ms)
{
    nxp_lock *lock = &nxp_base_state->lock;

    /* While the process exits, the caller is the only thread left. */
    if (!nxp_is_exiting()) {
        DWORD result = WaitForSingleObject(lock->mutex, timeout_ms);

        if (result != WAIT_OBJECT_0 && result != WAIT_ABANDONED) {
            nxp_writer_thaw();
            return false;
        }
    }
    if (lock->held)
        recover(lock);
    lock->held = true;
    nxp_order_stores();
    return true;
}

void nxp_lock_release(void)
{
    nxp_order_stores();
    nxp_base_state->lock.held = false;
    if (!nxp_is_exiting())
        ReleaseMutex(nxp_base_state->lock.mutex);
}

/* Only a fault of the runtime's own leads here. The set is committed in two parts, which is right
 * unless the holder dies between them. */
static void overrun(void)
{
    nxp_say("error: the profiler's journal is too short for a change, which is a fault in nxprof; "
            "if the process exits now, the trace may be damaged");
    nxp_journal_commit();
}

void nxp_journal_store(volatile void *place, uint64_t value)
{
    nxp_lock *lock = &nxp_base_state->lock;

    if (lock->count == NXP_JOURNAL_LENGTH)
        overrun();
    lock->stores[lock->count].place = place;
    lock->stores[lock->count++].value = value;
}

void nxp_journal_copy(void *to, const void *from, size_t size)
{
    nxp_lock *lock = &nxp_base_state->lock;

    if (lock->copy_size > 0)
        overrun();
    lock->copy_to = to;
    lock->copy_from = from;
    lock->copy_size = size;
}

void nxp_journal_commit(void)
{
    nxp_lock *lock = &nxp_base_state->lock;

    nxp_order_stores();
    lock->sealed = true;
    nxp_copy(lock->copy_to, lock->copy_from, lock->copy_size);
    for (size_t i = 0; i < lock->count; i++)
        *lock->stores[i].place = lock->stores[i].value;
    nxp_order_stores();
    clear_journal(lock);
}
