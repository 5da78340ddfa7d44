/* What all of nxctl needs: memory, the clock, text, and the calls that kernel32 does not offer. */
#ifndef SAMPLER_BASE_H
#define SAMPLER_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <winternl.h>

enum { EXIT_MISUSE = 2, LONGEST_PATH = 32768 };

/* Running out of memory ends the program. New memory from `allocate` is zeroed. */
void *allocate(size_t count, size_t item_size) __attribute__((returns_nonnull));
void *reallocate(void *memory, size_t count, size_t item_size) __attribute__((returns_nonnull));

#define ARRAY_OF(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }
/* A pointer to a new last item. */
#define ARRAY_PUSH(array)                                                                          \
    ((array)->items =                                                                              \
         with_room((array)->items, (array)->count, &(array)->capacity, sizeof *(array)->items),    \
     &(array)->items[(array)->count++])
void *with_room(void *items, size_t count, size_t *capacity, size_t item_size)
    __attribute__((returns_nonnull));

/* All times are ticks of QueryPerformanceCounter. */
uint64_t clock_now(void);
uint64_t clock_frequency(void);
uint64_t clock_ms(uint64_t milliseconds);
uint64_t clock_us(uint64_t microseconds);
uint64_t clock_ns(uint64_t nanoseconds);
/* Under Wine it is exact. On Windows it can last until the next tick of the system's timer. */
void clock_sleep(uint64_t ticks);
/* When a FILETIME of the recent past was. */
uint64_t clock_of_filetime(uint64_t utc);

/* Keeps a running mean of durations, which one very slow call cannot spoil. It starts as 0. */
void typical_add(uint64_t *typical, uint64_t value);

static inline uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t filetime_value(FILETIME time)
{
    return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

typedef struct {
    wchar_t text[64];
} object_name;

/* The name of an event or a section that processes share. */
object_name name_with_number(const char *prefix, uint64_t number);
/* For the caller to free. */
char *text_from_wide(const wchar_t *text) __attribute__((returns_nonnull));
/* Prints UTF-8 to stdout or stderr, at once. A console gets it as wide text, whatever its code
 * page. */
void text_print(FILE *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Prints "nxctl: error: TEXT", with what the system says of `code` unless that is 0. Returns
 * false. */
bool text_error(DWORD code, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The path of a process's exe, for the caller to free. Empty if it cannot be had. */
wchar_t *process_path(HANDLE process) __attribute__((returns_nonnull));
/* As a FILETIME, or 0 if it cannot be had. Accepts NULL. */
uint64_t process_created(HANDLE process);
/* Absolute, and with the prefix that lifts the limit on its length. For the caller to free. */
wchar_t *path_for_system(const wchar_t *path) __attribute__((returns_nonnull));
/* Whether the file lies under the Windows folder, and not in its Temp. */
bool path_is_of_windows(const wchar_t *path);

static inline bool has_ended(HANDLE process_or_thread)
{
    return WaitForSingleObject(process_or_thread, 0) != WAIT_TIMEOUT;
}

/* Accepts NULL. */
static inline void close_handle(HANDLE handle)
{
    if (handle)
        CloseHandle(handle);
}

/* Returns how many bytes it read. Accepts NULL. */
size_t read_at(HANDLE file, uint64_t offset, void *out, size_t size);
bool read_memory(HANDLE process, uint64_t address, void *out, size_t size);
/* From now on, the calling thread reads that process's memory from the file. */
void read_memory_through(HANDLE process, HANDLE file);

/* ntdll has had it since Vista. Gives the thread that was made after `previous`, or the first. */
NTSTATUS NTAPI NtGetNextThread(HANDLE process, HANDLE previous, ACCESS_MASK access,
                               ULONG attributes, ULONG flags, HANDLE *next);

NTSTATUS NTAPI NtDelayExecution(BOOLEAN is_alertable, const LARGE_INTEGER *time);

#endif
