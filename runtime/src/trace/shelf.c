#include "trace/shelf.h"

#include "base/clock.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/state.h"
#include "trace/state.h"

enum { CUTS_PER_WINDOW = 8 };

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
    nxp_trace_state->shelf.bytes += memory_of(size);
    return chunk;
}

static void free_chunk(nxp_chunk *chunk)
{
    nxp_order_stores();
    nxp_trace_state->shelf.bytes -= memory_of(chunk->size);
    nxp_pages_free(chunk, memory_of(chunk->size));
}

bool nxp_shelf_add(uint64_t offset, const uint8_t *bytes, size_t size)
{
    nxp_shelf *shelf = &nxp_trace_state->shelf;
    size_t known = shelf->offset - offset;

    if (size == known)
        return true;
    nxp_chunk *chunk = make_chunk(size - known);
    if (!chunk)
        return false;
    nxp_copy(chunk->bytes, bytes + known, chunk->size);
    chunk->cut_time = shelf->cut_time;
    nxp_journal_store((void *)(shelf->last ? &shelf->last->next : &shelf->first), (uintptr_t)chunk);
    nxp_journal_store((void *)&shelf->last, (uintptr_t)chunk);
    nxp_journal_store(&shelf->offset, offset + size);
    nxp_journal_commit();
    return true;
}

static uint64_t keep_ticks(void)
{
    uint64_t keep_us = nxp_base_state->settings.keep_us;

    return keep_us ? nxp_clock_ticks_of_ns(keep_us * 1000) : UINT64_MAX;
}

bool nxp_shelf_wants_cut(void)
{
    const nxp_shelf *shelf = &nxp_trace_state->shelf;
    uint64_t since =
        shelf->last_cut_time ? shelf->last_cut_time : nxp_trace_state->capture.open_time;

    return nxp_clock_now() - since >= keep_ticks() / CUTS_PER_WINDOW ||
           shelf->offset - shelf->last_cut_offset >=
               nxp_base_state->settings.keep_budget / CUTS_PER_WINDOW;
}

/* A text does not: it serves only the note that follows it. */
static bool lasts(const nxp_envelope *record)
{
    enum {
        KINDS = 1 << NXP_RECORD_HEADER | 1 << NXP_RECORD_PROCESS | 1 << NXP_RECORD_MODULE |
                1 << NXP_RECORD_UNLOAD | 1 << NXP_RECORD_PROCEDURE | 1 << NXP_RECORD_COUNTING |
                1 << NXP_RECORD_DEFINITION
    };
    const nxp_notice_record *notice = (const nxp_notice_record *)(record + 1);

    if (record->kind == NXP_RECORD_NOTICE)
        return notice->kind != NXP_NOTICE_STACK_SWITCH; /* its thread may be gone */
    return KINDS >> record->kind & 1;
}

/* Puts a copy of the chunk's lasting records in its place, or nothing if it has none. */
static bool thin(nxp_chunk **link)
{
    nxp_shelf *shelf = &nxp_trace_state->shelf;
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
        nxp_journal_store((void *)&shelf->thinned, (uintptr_t)copy);
    }
    nxp_journal_store((void *)link, (uintptr_t)(copy ? copy : chunk->next));
    nxp_journal_commit();
    free_chunk(chunk);
    return true;
}

static nxp_chunk *next_cut(void)
{
    const nxp_shelf *shelf = &nxp_trace_state->shelf;
    nxp_chunk *chunk = shelf->window ? shelf->window : shelf->first;
    uint64_t current = chunk ? chunk->cut_time : 0;

    while (chunk && (!chunk->cut_time || chunk->cut_time == current))
        chunk = chunk->next;
    return chunk;
}

static void thin_all_before_the_window(void)
{
    nxp_shelf *shelf = &nxp_trace_state->shelf;

    for (bool more = shelf->window != NULL; more;) {
        nxp_chunk **link = shelf->thinned ? &shelf->thinned->next : &shelf->first;

        more = *link != shelf->window && thin(link);
    }
}

void nxp_shelf_trim(void)
{
    nxp_shelf *shelf = &nxp_trace_state->shelf;
    uint64_t budget = nxp_base_state->settings.keep_budget;

    for (nxp_chunk *cut; thin_all_before_the_window(), (cut = next_cut());) {
        bool leaves_enough = nxp_clock_now() - cut->cut_time >= keep_ticks();

        /* Room is left for what comes before the next cut. */
        if (!leaves_enough && shelf->bytes <= budget - budget / CUTS_PER_WINDOW)
            return;
        shelf->window = cut;
        shelf->cut_short = !leaves_enough && nxp_base_state->settings.keep_us;
    }
}

uint64_t nxp_shelf_window_start(void)
{
    const nxp_chunk *window = nxp_trace_state->shelf.window;

    return window ? window->cut_time : nxp_trace_state->capture.open_time;
}

void nxp_shelf_clear(void)
{
    nxp_shelf *shelf = &nxp_trace_state->shelf;
    nxp_chunk *chunk = shelf->first;

    shelf->first = NULL;
    for (nxp_chunk *next; chunk; chunk = next) {
        next = chunk->next;
        free_chunk(chunk);
    }
    nxp_zero(shelf, sizeof *shelf);
}
