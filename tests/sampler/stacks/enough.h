/* Lets a program work until the test, which reads its samples only afterwards, has plenty. */
#include <windows.h>

#define KEPT __attribute__((noinline, disable_tail_calls))

/* Whether the calling thread has had less processor time than this. */
__attribute__((no_instrument_function)) static inline int has_run_less_than(unsigned milliseconds)
{
    FILETIME unused, user;

    GetThreadTimes(GetCurrentThread(), &unused, &unused, &unused, &user);
    return user.dwLowDateTime / 10000 < milliseconds;
}
