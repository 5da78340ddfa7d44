#include "trace/output.h"

#include "base/file.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/state.h"
#include "base/text.h"
#include "trace/history.h"
#include "trace/seal.h"
#include "trace/state.h"

enum {
    BUFFER_SIZE = NXP_RECORD_MAX_SIZE,
    MAX_BUFFER_SIZE = 256 * NXP_MIB,
    FULL_BLOCK_SIZE = 256 * NXP_KIB, /* larger blocks predict better, and lose more when damaged */
    BLOCK_HEADER_SIZE = sizeof(nxp_envelope) + sizeof(nxp_events_record),
};

static bool grow(void)
{
    nxp_output *output = &nxp_trace_state->output;

    if (!output->buffer && !(output->buffer = nxp_pages_reserve(MAX_BUFFER_SIZE)))
        return false;
    if (output->capacity == MAX_BUFFER_SIZE ||
        !nxp_pages_commit(output->buffer + output->capacity, BUFFER_SIZE))
        return false;
    output->capacity += BUFFER_SIZE;
    return true;
}

static void shrink(void)
{
    nxp_output *output = &nxp_trace_state->output;
    size_t extra = output->capacity - BUFFER_SIZE;

    output->capacity = BUFFER_SIZE;
    nxp_order_stores();
    nxp_pages_decommit(output->buffer + BUFFER_SIZE, extra);
}

bool nxp_output_open(void)
{
    nxp_output *output = &nxp_trace_state->output;

    if (output->capacity == 0 && !grow()) {
        nxp_say("error: there is no memory for a trace, so nothing is captured");
        return false;
    }
    output->size = output->offset = output->buffered_events = output->lost_events = 0;
    output->last_buffered.offset = output->last_written.offset = 0;
    output->failed = output->deletion_told = false;
    if (nxp_keeps()) {
        nxp_history_clear();
        output->file = INVALID_HANDLE_VALUE;
        return true;
    }
    output->file = nxp_file_create(&output->counter, output->path);
    return output->file != NULL;
}

void nxp_output_count_lost(uint64_t events)
{
    nxp_trace_state->output.lost_events += events;
    nxp_trace_state->totals.lost_events += events;
}

void nxp_output_close_block(void)
{
    nxp_output *output = &nxp_trace_state->output;
    nxp_block *block = &output->block;

    if (!block->thread)
        return;
    if (block->count > 0) {
        uint8_t *record = output->buffer + output->size;
        nxp_events_record *header = (nxp_events_record *)(record + sizeof(nxp_envelope));

        header->count = (uint32_t)block->count;
        size_t size = nxp_seal(record, NXP_RECORD_EVENTS, block->size - sizeof(nxp_envelope));
        if (nxp_base_state->settings.trace_level >= 2)
            nxp_say("block thread=%llu sequence=%llu events=%llu bytes=%llu",
                    (uint64_t)header->thread, header->sequence, block->count, size);
        nxp_journal_store(&output->last_buffered.offset, output->offset + output->size);
        nxp_journal_store(&output->last_buffered.events, block->program_events);
        nxp_journal_store(&output->size, output->size + size);
        nxp_journal_store(&block->thread->track.sequence, header->sequence + 1);
    }
    nxp_journal_store(&output->buffered_events, output->buffered_events + block->program_events);
    nxp_journal_store((void *)&block->thread, 0);
    nxp_journal_commit();
}

static DWORD write_buffer(void)
{
    nxp_output *output = &nxp_trace_state->output;

    if (output->failed)
        return ERROR_SUCCESS;
    if (nxp_keeps())
        return nxp_history_add(output->offset, output->buffer, output->size)
                   ? ERROR_SUCCESS
                   : ERROR_NOT_ENOUGH_MEMORY;
    return nxp_file_write(output->file, output->offset, output->buffer, output->size)
               ? ERROR_SUCCESS
               : GetLastError();
}

/* Empties the buffer, after a write that ended with `error`. */
static bool settle(DWORD error)
{
    nxp_output *output = &nxp_trace_state->output;

    output->failed |= error != ERROR_SUCCESS;
    if (error != ERROR_SUCCESS && nxp_keeps()) {
        nxp_say("error: there is no memory to keep the trace in, so the rest of this capture is "
                "dropped and counted; lower NEXUS_PROFILE_KEEP_MEMORY");
    } else if (error != ERROR_SUCCESS) {
        nxp_say("error: cannot write %ls: %s (error %lu), so the rest of this capture is dropped "
                "and counted",
                nxp_file_shown_path(output->path), nxp_file_error_text(error), error);
    }
    if (output->failed) {
        nxp_journal_store(&output->lost_events, output->lost_events + output->buffered_events);
        nxp_trace_state->totals.lost_events += output->buffered_events;
    } else {
        nxp_journal_store(&output->offset, output->offset + output->size);
        nxp_journal_copy(&output->last_written, &output->last_buffered,
                         sizeof output->last_written);
        nxp_trace_state->totals.bytes += nxp_keeps() ? 0 : output->size;
    }
    nxp_journal_store(&output->size, 0);
    nxp_journal_store(&output->buffered_events, 0);
    nxp_journal_commit();
    shrink();
    nxp_base_state->writer.progress++;
    return !output->failed;
}

bool nxp_output_flush(void)
{
    nxp_output_close_block();
    DWORD error = write_buffer();

    /* An interruption that was meant for the write before can meet this one. */
    return settle(error == ERROR_OPERATION_ABORTED ? write_buffer() : error);
}

void nxp_output_flush_routinely(void)
{
    nxp_output *output = &nxp_trace_state->output;

    nxp_output_close_block();
    /* Pairs with nxp_output_interrupt: we see the postponement, or it sees this write. */
    output->in_routine_write = true;
    DWORD error = output->postponed ? ERROR_OPERATION_ABORTED : write_buffer();
    output->in_routine_write = false;
    if (error != ERROR_OPERATION_ABORTED)
        settle(error);
    else if (!output->postponed)
        nxp_output_flush();
}

void nxp_output_postpone(bool postponed)
{
    nxp_trace_state->output.postponed = postponed;
}

void nxp_output_interrupt(void)
{
    if (nxp_trace_state->output.in_routine_write)
        CancelSynchronousIo(nxp_base_state->writer.threads[0]);
}

static uint8_t *make_room(size_t size)
{
    nxp_output *output = &nxp_trace_state->output;

    nxp_output_close_block();
    if (output->size + size > output->capacity)
        nxp_output_flush_routinely();
    if (output->size + size > output->capacity && !grow())
        nxp_output_flush();
    return output->buffer + output->size;
}

void nxp_output_record(nxp_record_kind kind, const void *fields, size_t size, const char *text,
                       size_t text_size)
{
    uint8_t *record = make_room(size + text_size + NXP_SEAL_SIZE);
    size_t record_size = nxp_seal_copy(record, kind, fields, size, text, text_size);

    nxp_order_stores();
    nxp_trace_state->output.size += record_size;
}

uint8_t *nxp_output_block(nxp_thread *thread, uint64_t stack_id)
{
    nxp_output *output = &nxp_trace_state->output;
    nxp_block *block = &output->block;

    if (block->thread != thread || block->stack_id != stack_id || block->size >= FULL_BLOCK_SIZE) {
        uint8_t *record = make_room(FULL_BLOCK_SIZE + NXP_BATCH_ROOM + NXP_SEAL_SIZE);

        *(nxp_events_record *)(record + sizeof(nxp_envelope)) = (nxp_events_record){
            .thread = (uint32_t)thread->track.id,
            .stack = (uint32_t)stack_id,
            .sequence = thread->track.sequence,
            .time = thread->track.time,
        };
        block->stack_id = stack_id;
        block->size = BLOCK_HEADER_SIZE;
        block->count = block->program_events = 0;
        nxp_model_reset(&block->model);
        block->payloads.in_use = false;
        block->payloads.is_exact = nxp_base_state->clock.kind != NXP_CLOCK_TSC;
        nxp_order_stores();
        block->thread = thread;
    }
    return output->buffer + output->size + block->size;
}

void nxp_output_extend_block(const uint8_t *end, uint64_t count, uint64_t program_events)
{
    nxp_output *output = &nxp_trace_state->output;
    nxp_block *block = &output->block;

    nxp_journal_store(&block->size, (uint64_t)(end - (output->buffer + output->size)));
    nxp_journal_store(&block->count, block->count + count);
    nxp_journal_store(&block->program_events, block->program_events + program_events);
}

void nxp_output_free(void)
{
    nxp_output *output = &nxp_trace_state->output;

    nxp_pages_free(output->buffer, output->capacity);
    nxp_history_clear();
    output->buffer = NULL;
    output->capacity = 0;
}
