/* Optional control of the profiler from inside the program, and notes for its trace. C89 and C++.
 *
 * -profile defines NXP_PROFILE. Without it every call here compiles to nothing and answers 0.
 * Any thread may call these, and the time that they wait is charged to no procedure. */
#ifndef NXPROF_H
#define NXPROF_H

/* Totals since the process began, except blocks_live, memory_bytes and threads. */
typedef struct nxp_counters {
    unsigned long long events;             /* taken from the threads' buffers */
    unsigned long long blocks_made;        /* buffer blocks that threads have begun to fill */
    unsigned long long blocks_released;    /* those since emptied or overwritten */
    unsigned long long blocks_live;        /* the difference */
    unsigned long long bytes;              /* written to traces */
    unsigned long long stalls;             /* times that a thread waited for the writer */
    unsigned long long stall_us;           /* how long, in all */
    unsigned long long lost_events;        /* dropped for any reason */
    unsigned long long memory_bytes;       /* committed by the runtime now */
    unsigned long long threads;            /* that have a buffer now */
    unsigned long long captures;           /* trace files opened */
    unsigned long long counted_procedures; /* switched to counting in auto mode */
} nxp_counters;

/* NXP_ZONE("name"); is a declaration. From there to the end of its block, the time is that of a
 * procedure with this name, which must be a string literal. */
#define NXP_ZONE(name) NXP_ZONE_NUMBERED(name, __COUNTER__)
#define NXP_ZONE_NUMBERED(name, number) NXP_ZONE_DECLARED(name, number)

#ifdef NXP_PROFILE

/* Put before a function's definition to leave it without hooks. */
#define NXP_NO_PROFILE __attribute__((no_instrument_function))

#ifdef __cplusplus
extern "C" {
#endif

/* Each answers 1 on success, also when nothing had to change, and 0 on failure. */
int nxp_start(void);    /* opens a new trace and captures */
int nxp_stop(void);     /* pauses, and completes the trace */
int nxp_flush(void);    /* hands every event so far to the file system */
int nxp_snapshot(void); /* in flight mode, writes the rings as a trace; otherwise fails */
int nxp_set_thread_name(const char *utf8_name); /* copies up to 255 bytes */

/* These two answer 1 if they recorded something, and so 0 while the capture is paused. */
int nxp_frame(void);                 /* a frame of the main loop has ended */
int nxp_mark(const char *utf8_text); /* something has happened; copies up to 255 bytes */

/* For a program's own allocator: call the first after it hands out a block, and the second before
 * it takes one back. They answer 1 if they recorded something, which needs NEXUS_PROFILE_HEAP=on.
 */
int nxp_allocated(const void *pointer, unsigned long long size);
int nxp_freed(const void *pointer);

/* The compiler pass replaces each call of these with a site. */
__attribute__((nomerge, nothrow)) void nxp_zone_begin_v1(const char *name);
__attribute__((nomerge, nothrow)) void nxp_zone_end_v1(const int *zone);

#define NXP_ZONE_DECLARED(name, number)                                                            \
    __attribute__((cleanup(nxp_zone_end_v1), unused)) const int nxp_zone_##number =                \
        ((void)nxp_zone_begin_v1("" name), 0)

/* nxp_get_counters never waits. It passes on the structure's size, so that fields can be added. */
int nxp_get_counters_sized(nxp_counters *counters, unsigned size);
#define nxp_get_counters(counters) nxp_get_counters_sized((counters), sizeof(nxp_counters))

#ifdef __cplusplus
}
#endif

#else

#define NXP_NO_PROFILE
#define NXP_ZONE_DECLARED(name, number) enum { nxp_zone_##number = sizeof("" name) }

#if defined(__GNUC__) || defined(__clang__)
#define NXP_NOTHING static __inline__ __attribute__((always_inline, unused))
#else
#define NXP_NOTHING static __inline
#endif

NXP_NOTHING int nxp_start(void)
{
    return 0;
}

NXP_NOTHING int nxp_stop(void)
{
    return 0;
}

NXP_NOTHING int nxp_flush(void)
{
    return 0;
}

NXP_NOTHING int nxp_snapshot(void)
{
    return 0;
}

NXP_NOTHING int nxp_set_thread_name(const char *utf8_name)
{
    (void)utf8_name;
    return 0;
}

NXP_NOTHING int nxp_frame(void)
{
    return 0;
}

NXP_NOTHING int nxp_mark(const char *utf8_text)
{
    (void)utf8_text;
    return 0;
}

NXP_NOTHING int nxp_allocated(const void *pointer, unsigned long long size)
{
    (void)pointer;
    (void)size;
    return 0;
}

NXP_NOTHING int nxp_freed(const void *pointer)
{
    (void)pointer;
    return 0;
}

NXP_NOTHING int nxp_get_counters(nxp_counters *counters)
{
    static const nxp_counters zero = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};

    if (counters)
        *counters = zero;
    return 0;
}

#endif
#endif
