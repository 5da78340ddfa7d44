/* A thread merges the processors' rings into the feed, every few milliseconds. */
#include "cli/host/kernel_source.h"

#include "cli/host/perf_ring.h"
#include "support/list.h"
#include "support/memory.h"
#include "support/worker.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum {
    PASS_MS = 6,
    IN_FLIGHT_NS = 50000, /* a record can appear this long after its time */
    PASSES_BEFORE_PAUSE = 5,
    LARGEST_RING = 4 << 20, /* each sample takes the room of the largest stack */
    SMALLEST_RING = 128 << 10,
    ALL_RINGS = 128 << 20,
};

struct kernel_source {
    perf_settings settings;
    ARRAY_OF(perf_ring) rings;
    int file;
    nxp_feed *feed;
    uint64_t end; /* of what is written; the feed's follows after each pass */
    unsigned paused_passes;
    worker *collector;
    atomic_bool is_over;
};

static uint64_t now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

bool kernel_source_check(bool *sees_kernel, error_info *error)
{
    perf_settings settings = {KERNEL_DEFAULT_HZ, true, SMALLEST_RING};
    perf_ring ring;

    if (!perf_ring_open(&ring, -1, &settings)) {
        settings.sees_kernel = false;
        if (!perf_ring_open(&ring, -1, &settings)) {
            bool is_refused = errno == EACCES;

            error_errno(error, "Linux does not allow perf_event_open");
            return error_hint(error, is_refused
                                         ? "`sudo sysctl kernel.perf_event_paranoid=1` allows it"
                                         : "in a container, `--cap-add PERFMON` allows it");
        }
    }
    perf_ring_close(&ring);
    *sees_kernel = settings.sees_kernel;
    return true;
}

bool kernel_source_make(uint64_t hz, kernel_source **made, char **feed_path, error_info *error)
{
    kernel_source *source = *made = memory_alloc(1, sizeof *source);
    void *pages = MAP_FAILED;

    source->settings.hz = hz;
    source->file = memfd_create("nxprof-feed", MFD_CLOEXEC);
    if (!kernel_source_check(&source->settings.sees_kernel, error))
        return false;
    if (source->file < 0 || ftruncate(source->file, sizeof *source->feed) != 0 ||
        (pages = mmap(NULL, sizeof *source->feed, PROT_READ | PROT_WRITE, MAP_SHARED, source->file,
                      0)) == MAP_FAILED)
        return error_errno(error, "cannot share memory with the sampler");
    source->feed = pages;
    source->feed->hz = (uint32_t)hz;
    source->feed->sees_kernel = source->settings.sees_kernel;
    source->feed->first_ns = now_ns();
    source->feed->first_tsc = __builtin_ia32_rdtsc();
    *feed_path = text_format("\\\\?\\unix\\proc\\%d\\fd\\%d", getpid(), source->file);
    return true;
}

static nxp_feed_record *record_at(const kernel_source *source, uint64_t place)
{
    return (nxp_feed_record *)(source->feed->ring + place % NXP_FEED_BYTES);
}

static void *claim(kernel_source *source, uint32_t size)
{
    uint64_t oldest = atomic_load_explicit(&source->feed->oldest, memory_order_relaxed);

    while (source->end + size - oldest > NXP_FEED_BYTES)
        oldest += record_at(source, oldest)->size;
    atomic_store_explicit(&source->feed->oldest, oldest, memory_order_relaxed);
    /* Pairs with the reader's fence: `oldest` moves before a record is written over. */
    atomic_thread_fence(memory_order_release);
    source->end += size;
    return record_at(source, source->end - size);
}

static void *make_room(kernel_source *source, uint32_t size)
{
    const uint32_t padding[] = {(uint32_t)(NXP_FEED_BYTES - source->end % NXP_FEED_BYTES),
                                NXP_FEED_PADDING};

    if (padding[0] < size)
        memcpy(claim(source, padding[0]), padding, sizeof padding);
    return claim(source, size);
}

static void add_gap(kernel_source *source)
{
    const nxp_feed_record gap = {sizeof gap, NXP_FEED_GAP, .ns = now_ns()};

    memcpy(make_room(source, sizeof gap), &gap, sizeof gap);
}

/* Copies records up to `limit`, oldest first. Returns false where a full ring has lost the next. */
static bool merge(kernel_source *source, uint64_t limit, nxp_feed_record *next, bool *is_full)
{
    uint32_t own = (uint32_t)getpid();

    for (size_t i = 0; i < source->rings.count; i++) {
        is_full[i] = !perf_ring_refresh(&source->rings.items[i]);
        if (!perf_ring_peek(&source->rings.items[i], &next[i]))
            next[i].ns = UINT64_MAX;
    }
    for (;;) {
        size_t first = 0;

        for (size_t i = 0; i < source->rings.count; i++) {
            if (is_full[i] && next[i].ns > limit)
                return false;
            first = next[i].ns < next[first].ns ? i : first;
        }
        if (next[first].ns > limit)
            return true;
        perf_ring_take(&source->rings.items[first], &next[first],
                       next[first].process == own ? NULL : make_room(source, next[first].size));
        if (!perf_ring_peek(&source->rings.items[first], &next[first]))
            next[first].ns = UINT64_MAX;
    }
}

/* A paused program is not interrupted for samples that nobody wants. */
static void follow_pauses(kernel_source *source)
{
    bool was_off = source->paused_passes >= PASSES_BEFORE_PAUSE;

    source->paused_passes =
        source->feed->paused && !source->feed->active ? source->paused_passes + !was_off : 0;
    if (was_off == (source->paused_passes >= PASSES_BEFORE_PAUSE))
        return;
    for (size_t i = 0; i < source->rings.count; i++) {
        ioctl(source->rings.items[i].event,
              was_off ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
        if (was_off)
            perf_ring_release(&source->rings.items[i], true);
    }
    if (was_off)
        add_gap(source);
}

static void collect(void *context)
{
    kernel_source *source = context;
    size_t count = source->rings.count;
    struct pollfd *events = memory_alloc(count, sizeof *events);
    nxp_feed_record *next = memory_alloc(count, sizeof *next);
    bool *is_full = memory_alloc(count, sizeof *is_full);

    for (size_t i = 0; i < count; i++)
        events[i] = (struct pollfd){source->rings.items[i].event, POLLIN, 0};
    while (!source->is_over) {
        poll(events, count, PASS_MS);
        follow_pauses(source);

        nxp_feed_clock clock = {
            {sizeof clock, NXP_FEED_CLOCK, .ns = now_ns() - IN_FLIGHT_NS}, 0, 0};
        bool is_whole = merge(source, clock.record.ns, next, is_full);
        for (size_t i = 0; i < count; i++)
            perf_ring_release(&source->rings.items[i], !is_whole);
        if (!is_whole)
            add_gap(source);
        do { /* unless this thread was preempted between the two */
            clock.ns = now_ns();
            clock.tsc = __builtin_ia32_rdtsc();
        } while (now_ns() - clock.ns > IN_FLIGHT_NS / 10);
        memcpy(make_room(source, sizeof clock), &clock, sizeof clock);
        /* Pairs with the reader's acquire. */
        atomic_store_explicit(&source->feed->end, source->end, memory_order_release);
    }
    free(is_full);
    free(next);
    free(events);
}

static void close_rings(kernel_source *source)
{
    int cause = errno;

    while (source->rings.count)
        perf_ring_close(&source->rings.items[--source->rings.count]);
    errno = cause;
}

/* Rings are inherited only one for each processor. One that is offline has none. */
static bool open_rings(kernel_source *source, long processors)
{
    for (int i = 0; i < processors; i++) {
        perf_ring *ring = ARRAY_PUSH(&source->rings);

        if (!perf_ring_open(ring, i, &source->settings) && errno == ENODEV) {
            source->rings.count--;
        } else if (ring->event < 0 || !perf_ring_map(ring)) {
            close_rings(source);
            return false;
        }
    }
    return source->rings.count;
}

bool kernel_source_start(kernel_source *source, error_info *error)
{
    long processors = sysconf(_SC_NPROCESSORS_CONF);
    size_t *bytes = &source->settings.bytes;
    sigset_t all, before;

    /* A user may lock only so much memory. */
    for (*bytes = LARGEST_RING; *bytes * (size_t)processors > ALL_RINGS && *bytes > SMALLEST_RING;)
        *bytes /= 2;
    while (!open_rings(source, processors)) {
        if ((errno != EPERM && errno != ENOMEM) || *bytes == SMALLEST_RING) {
            error_errno(error, "cannot get the kernel's samples");
            return error_hint(error, "a higher `ulimit -l` or `ulimit -n` may allow it");
        }
        *bytes /= 2;
    }
    /* Signals are for the thread that waits for the program. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    source->collector = worker_start();
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!source->collector) {
        close_rings(source);
        return error_set(error, "cannot start a thread for the kernel's samples");
    }
    worker_give(source->collector, collect, source);
    return true;
}

void kernel_source_free(kernel_source *source)
{
    if (!source)
        return;
    source->is_over = true;
    worker_stop(source->collector);
    close_rings(source);
    ARRAY_FREE(&source->rings);
    if (source->feed)
        munmap(source->feed, sizeof *source->feed);
    if (source->file >= 0)
        close(source->file);
    free(source);
}
