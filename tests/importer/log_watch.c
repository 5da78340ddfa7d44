/* For LD_PRELOAD: SQLite claims to be version SQLITE_CLAIMS, and each write by a thread other than
 * the first is told on standard error. SQLite writes by pwrite64. */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

int sqlite3_libversion_number(void);

int sqlite3_libversion_number(void)
{
    const char *version = getenv("SQLITE_CLAIMS");

    return version ? (int)strtol(version, NULL, 10) : 0;
}

ssize_t pwrite64(int file, const void *bytes, size_t size, off64_t offset)
{
    if (gettid() != getpid())
        fputs("second thread\n", stderr);
    return syscall(SYS_pwrite64, file, bytes, size, offset);
}
