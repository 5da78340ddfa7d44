#include "cli/host/perf_ring.h"

#include "support/memory.h"

#include <asm/perf_regs.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { PAGE = 4096, NS_PER_S = 1000000000 };

/* The general registers, and the instruction pointer. The kernel writes them in this order. */
static const uint64_t register_mask = 0x1FF | 0xFFULL << PERF_REG_X86_R8;
enum { AX, BX, CX, DX, SI, DI, BP, SP, IP, R8, REGISTERS = R8 + 8 };

/* What every record has: a sample at its start, and any other at its end. */
typedef struct {
    uint32_t process, thread;
    uint64_t ns;
} record_identity;

/* Followed by the stack's bytes, and by how many of them are valid. */
typedef struct {
    struct perf_event_header header;
    record_identity identity;
    uint64_t abi, registers[REGISTERS], stack_size;
} sample_head;

typedef struct {
    struct perf_event_header header;
    uint32_t process, parent_process, thread, parent_thread;
} task_head;

bool perf_ring_open(perf_ring *ring, int processor, const perf_settings *settings)
{
    struct perf_event_attr event = {.size = sizeof event,
                                    .type = PERF_TYPE_SOFTWARE,
                                    .config = PERF_COUNT_SW_TASK_CLOCK,
                                    .sample_period = NS_PER_S / settings->hz,
                                    .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                                                   PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
                                    .sample_regs_user = register_mask,
                                    .sample_stack_user = NXP_FEED_STACK_MAX,
                                    .disabled = 1,
                                    .enable_on_exec = 1,
                                    .inherit = 1,
                                    .exclude_kernel = !settings->sees_kernel,
                                    .exclude_hv = 1,
                                    .task = 1,
                                    .context_switch = 1,
                                    .sample_id_all = 1,
                                    .use_clockid = 1,
                                    .clockid = CLOCK_MONOTONIC_RAW,
                                    .watermark = 1,
                                    .wakeup_watermark = (uint32_t)(settings->bytes / 4)};

    *ring = (perf_ring){
        (int)syscall(SYS_perf_event_open, &event, 0, processor, -1, PERF_FLAG_FD_CLOEXEC),
        .bytes = settings->bytes};
    return ring->event >= 0;
}

bool perf_ring_map(perf_ring *ring)
{
    void *pages =
        mmap(NULL, PAGE + ring->bytes, PROT_READ | PROT_WRITE, MAP_SHARED, ring->event, 0);

    ring->control = pages == MAP_FAILED ? NULL : pages;
    return ring->control;
}

void perf_ring_close(perf_ring *ring)
{
    if (ring->control)
        munmap(ring->control, PAGE + ring->bytes);
    if (ring->event >= 0)
        close(ring->event);
}

/* From the next record, which can wrap. */
static void read_bytes(const perf_ring *ring, size_t offset, void *out, size_t size)
{
    const uint8_t *data = (const uint8_t *)ring->control + PAGE;
    size_t start = (ring->tail + offset) % ring->bytes,
           first = size < ring->bytes - start ? size : ring->bytes - start;

    memcpy(out, data + start, first);
    memcpy((uint8_t *)out + first, data, size - first);
}

bool perf_ring_refresh(perf_ring *ring)
{
    /* Pairs with the kernel's barrier after each record. */
    ring->head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
    return ring->head - ring->control->data_tail + 2 * (uint64_t)NXP_FEED_STACK_MAX < ring->bytes;
}

/* Returns false for a sample without user registers, as in a thread that is ending. */
static bool peek_sample(const perf_ring *ring, size_t size, nxp_feed_record *record)
{
    sample_head head;
    uint64_t valid = 0;

    if (size < sizeof head)
        return false;
    read_bytes(ring, 0, &head, sizeof head);
    if (head.stack_size)
        read_bytes(ring, sizeof head + head.stack_size, &valid, sizeof valid);
    *record =
        (nxp_feed_record){(uint32_t)(sizeof(nxp_feed_sample) + valid / 8 * 8), NXP_FEED_SAMPLE,
                          head.identity.process, head.identity.thread, head.identity.ns};
    return true;
}

static bool peek_other(const perf_ring *ring, struct perf_event_header header,
                       nxp_feed_record *record)
{
    record_identity identity;
    task_head task;

    read_bytes(ring, header.size - sizeof identity, &identity, sizeof identity);
    *record = (nxp_feed_record){sizeof *record, NXP_FEED_SWITCHED_IN, identity.process,
                                identity.thread, identity.ns};
    if (header.type == PERF_RECORD_FORK || header.type == PERF_RECORD_EXIT) {
        read_bytes(ring, 0, &task, sizeof task);
        record->kind = header.type == PERF_RECORD_FORK ? NXP_FEED_BORN : NXP_FEED_ENDED;
        record->process = task.process;
        record->thread = task.thread;
        return true;
    }
    if (header.misc & PERF_RECORD_MISC_SWITCH_OUT)
        record->kind = header.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? NXP_FEED_PREEMPTED
                                                                         : NXP_FEED_BLOCKED;
    return header.type == PERF_RECORD_SWITCH;
}

bool perf_ring_peek(perf_ring *ring, nxp_feed_record *record)
{
    for (struct perf_event_header header; ring->tail < ring->head; ring->tail += header.size) {
        read_bytes(ring, 0, &header, sizeof header);
        if (header.type == PERF_RECORD_SAMPLE ? peek_sample(ring, header.size, record)
                                              : peek_other(ring, header, record))
            return true;
    }
    return false;
}

void perf_ring_take(perf_ring *ring, const nxp_feed_record *record, void *out)
{
    static const uint8_t by_encoding[] = {AX, CX, DX, BX, SP, BP, SI, DI};
    nxp_feed_sample *sample = out;
    sample_head head;

    read_bytes(ring, 0, &head, record->kind == NXP_FEED_SAMPLE ? sizeof head : sizeof head.header);
    if (out)
        memcpy(out, record, sizeof *record);
    if (out && record->kind == NXP_FEED_SAMPLE) {
        for (size_t i = 0; i < COUNT_OF(sample->registers); i++)
            sample->registers[i] =
                head.registers[i < COUNT_OF(by_encoding) ? by_encoding[i]
                                                         : R8 + i - COUNT_OF(by_encoding)];
        sample->instruction = head.registers[IP];
        sample->is_cut = record->size - sizeof *sample >= head.stack_size;
        read_bytes(ring, sizeof head, sample + 1, record->size - sizeof *sample);
    }
    ring->tail += head.header.size;
}

void perf_ring_release(perf_ring *ring, bool drops_all)
{
    if (drops_all) {
        perf_ring_refresh(ring);
        ring->tail = ring->head;
    }
    /* The kernel must not write there before we have read. */
    __atomic_store_n(&ring->control->data_tail, ring->tail, __ATOMIC_RELEASE);
}
