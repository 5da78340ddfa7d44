#include "trace/history.h"

#include "base/clock.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/state.h"
#include "trace/state.h"

enum { CUTS_PER_HISTORY = 8 };

static size_t memory_of(uint64_t size)
{
    return (sizeof(nxp_chunk) + size + NXP_PAGE_SIZE - 1) / NXP_PAGE_SIZE * NXP_PAGE_SIZE;
}

static nxp_chunk *make_chunk(size_t size)
{
    nxp_chunk *chunk = nxp_pages_allocate(memory_of(size));

    if (!chunk)
        return NULL;
    chunk->size = size;
    nxp_trace_state->history.bytes += memory_of(size);
    return chunk;
}

static void free_chunk(nxp_chunk *chunk)
{
    nxp_order_stores();
    nxp_trace_state->history.bytes -= memory_of(chunk->size);
    nxp_pages_free(chunk, memory_of(chunk->size));
}

bool nxp_history_add(uint64_t offset, const uint8_t *bytes, size_t size)
{
    nxp_history *history = &nxp_trace_state->history;
    size_t known = history->offset - offset;

    if (size == known)
        return true;
    nxp_chunk *chunk = make_chunk(size - known);
    if (!chunk)
        return false;
    nxp_copy(chunk->bytes, bytes + known, chunk->size);
    chunk->cut_time = history->cut_time;
    nxp_journal_store((void *)(history->last ? &history->last->next : &history->first),
                      (uintptr_t)chunk);
    nxp_journal_store((void *)&history->last, (uintptr_t)chunk);
    nxp_journal_store(&history->offset, offset + size);
    nxp_journal_commit();
    return true;
}

static uint64_t keep_ticks(void)
{
    uint64_t keep_us = nxp_base_state->settings.keep_us;

    return keep_us ? nxp_clock_ticks_of_ns(keep_us * 1000) : UINT64_MAX;
}

bool nxp_history_wants_cut(void)
{
    const nxp_history *history = &nxp_trace_state->history;
    uint64_t since =
        history->last_cut_time ? history->last_cut_time : nxp_trace_state->capture.open_time;
    /* What is still buffered can alone be more than a small budget. */
    uint64_t bytes = history->offset - history->last_cut_offset + nxp_trace_state->output.size;

    return nxp_clock_now() - since >= keep_ticks() / CUTS_PER_HISTORY ||
           bytes >= nxp_base_state->settings.keep_budget / CUTS_PER_HISTORY;
}

/* Whether later records can refer to this one. A text serves only the event that follows it. */
static bool lasts(const nxp_envelope *record)
{
    enum {
        KINDS = 1 << NXP_RECORD_HEADER | 1 << NXP_RECORD_PROCESS | 1 << NXP_RECORD_MODULE |
                1 << NXP_RECORD_UNLOAD | 1 << NXP_RECORD_PROCEDURE | 1 << NXP_RECORD_COUNTING |
                1 << NXP_RECORD_DEFINITION
    };
    const nxp_notice_record *notice = (const nxp_notice_record *)(record + 1);

    if (record->kind == NXP_RECORD_NOTICE)
        return notice->kind == NXP_NOTICE_DETOURED; /* the others tell of their own time */
    return KINDS >> record->kind & 1;
}

/* Puts a copy of the chunk's lasting records in its place, or nothing if it has none. */
static bool thin(nxp_chunk **link)
{
    nxp_history *history = &nxp_trace_state->history;
    nxp_chunk *chunk = *link;
    nxp_chunk *copy = NULL;
    size_t size = 0;

    for (nxp_envelope *record = NULL; (record = nxp_chunk_next(chunk, record));)
        size += lasts(record) ? record->size : 0;
    if (size > 0 && !(copy = make_chunk(size)))
        return false;
    size = 0;
    for (nxp_envelope *record = NULL; copy && (record = nxp_chunk_next(chunk, record));) {
        if (lasts(record)) {
            nxp_copy(copy->bytes + size, record, record->size);
            size += record->size;
        }
    }
    if (copy) {
        copy->next = chunk->next;
        nxp_journal_store((void *)&history->thinned, (uintptr_t)copy);
    }
    nxp_journal_store((void *)link, (uintptr_t)(copy ? copy : chunk->next));
    nxp_journal_commit();
    free_chunk(chunk);
    return true;
}

static nxp_chunk *next_cut(void)
{
    const nxp_history *history = &nxp_trace_state->history;
    nxp_chunk *chunk = history->start ? history->start : history->first;
    uint64_t current = chunk ? chunk->cut_time : 0;

    while (chunk && (!chunk->cut_time || chunk->cut_time == current))
        chunk = chunk->next;
    return chunk;
}

static void thin_all_before_the_start(void)
{
    nxp_history *history = &nxp_trace_state->history;

    for (bool more = history->start != NULL; more;) {
        nxp_chunk **link = history->thinned ? &history->thinned->next : &history->first;

        more = *link != history->start && thin(link);
    }
}

void nxp_history_trim(void)
{
    nxp_history *history = &nxp_trace_state->history;
    uint64_t budget = nxp_base_state->settings.keep_budget;

    for (nxp_chunk *cut; thin_all_before_the_start(), (cut = next_cut());) {
        bool leaves_enough = nxp_clock_now() - cut->cut_time >= keep_ticks();

        /* Room is left for what comes before the next cut. */
        if (!leaves_enough && history->bytes <= budget - budget / CUTS_PER_HISTORY)
            return;
        history->start = cut;
        history->cut_short = !leaves_enough && nxp_base_state->settings.keep_us;
    }
}

uint64_t nxp_history_start(void)
{
    const nxp_chunk *start = nxp_trace_state->history.start;

    return start ? start->cut_time : nxp_trace_state->capture.open_time;
}

void nxp_history_clear(void)
{
    nxp_history *history = &nxp_trace_state->history;
    nxp_chunk *chunk = history->first;

    history->first = NULL;
    for (nxp_chunk *next; chunk; chunk = next) {
        next = chunk->next;
        free_chunk(chunk);
    }
    nxp_zero(history, sizeof *history);
}
