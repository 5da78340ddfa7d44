/* free_locks section|srw PAIRS: takes and releases a lock that nobody else wants. */
#include <stdlib.h>
#include <string.h>
#include <windows.h>

int main(int argc, char **argv)
{
    CRITICAL_SECTION section;
    SRWLOCK lock = SRWLOCK_INIT;
    long pairs = argc == 3 ? atol(argv[2]) : 0;

    InitializeCriticalSection(&section);
    if (pairs && strcmp(argv[1], "section") == 0) {
        for (long i = 0; i < pairs; i++) {
            EnterCriticalSection(&section);
            LeaveCriticalSection(&section);
        }
    } else {
        for (long i = 0; i < pairs; i++) {
            AcquireSRWLockExclusive(&lock);
            ReleaseSRWLockExclusive(&lock);
        }
    }
    return pairs == 0;
}
