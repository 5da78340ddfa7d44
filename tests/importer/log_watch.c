/* For LD_PRELOAD: tells on standard error of each write and each flush by a thread other than the
 * first. SQLite writes by pwrite64, and flushes by fdatasync. */
#define _GNU_SOURCE
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t pwrite64(int file, const void *bytes, size_t size, off64_t offset)
{
    if (gettid() != getpid())
        fputs("a second thread writes\n", stderr);
    return syscall(SYS_pwrite64, file, bytes, size, offset);
}

int fdatasync(int file)
{
    if (gettid() != getpid())
        fputs("a second thread flushes\n", stderr);
    return (int)syscall(SYS_fdatasync, file);
}
