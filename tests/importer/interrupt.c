/* For LD_PRELOAD: once SQLite has written SIGNAL_AFTER_BYTES, the process gets signal number
 * SIGNAL. If it goes on, its clocks are a second further. SQLite writes by pwrite64. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static atomic_llong written_bytes;
static atomic_int skipped_seconds;

static long long setting(const char *name)
{
    const char *text = getenv(name);

    return text ? strtoll(text, NULL, 10) : 0;
}

ssize_t pwrite64(int file, const void *bytes, size_t size, off64_t offset)
{
    long long left = setting("SIGNAL_AFTER_BYTES") - atomic_fetch_add(&written_bytes, size);

    if (left >= 0 && left < (long long)size) {
        raise((int)setting("SIGNAL"));
        skipped_seconds = 1;
    }
    return syscall(SYS_pwrite64, file, bytes, size, offset);
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    if (syscall(SYS_clock_gettime, clock, now) != 0)
        return -1;
    now->tv_sec += skipped_seconds;
    return 0;
}
