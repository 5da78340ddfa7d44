#include "trace/history_file.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/state.h"
#include "base/text.h"
#include "trace/history.h"
#include "trace/seal.h"
#include "trace/state.h"

typedef struct copy {
    HANDLE file;
    uint64_t offset;
    uint64_t *sequences; /* of each thread's next block in this file */
    uint64_t lost_events;
} copy;

/* Rewrites, in place, the fields that differ from one snapshot to the next. */
static void adapt(copy *to, nxp_envelope *record)
{
    nxp_events_record *block = (nxp_events_record *)(record + 1);
    nxp_gap_record *gap = (nxp_gap_record *)(record + 1);
    nxp_header_record *header = (nxp_header_record *)(record + 1);

    if (record->kind == NXP_RECORD_EVENTS) {
        block->sequence = to->sequences[block->thread]++;
    } else if (record->kind == NXP_RECORD_GAP) {
        gap->sequence = to->sequences[gap->thread];
        to->lost_events += gap->lost_events;
    } else if (record->kind == NXP_RECORD_HEADER) {
        header->session_id = nxp_hash_word(header->session_id, nxp_trace_state->output.counter);
    } else if (record->kind == NXP_RECORD_PROCESS) {
        ((nxp_process_record *)(record + 1))->window_start = nxp_history_start();
    } else {
        return;
    }
    nxp_seal((uint8_t *)record, record->kind, record->size - NXP_SEAL_SIZE);
}

static bool put(copy *to, const uint8_t *bytes, size_t size)
{
    if (!nxp_file_write(to->file, to->offset, bytes, size))
        return false;
    to->offset += size;
    nxp_trace_state->totals.bytes += size;
    nxp_base_state->writer.progress++;
    return true;
}

static bool put_all(copy *to, nxp_end_reason reason)
{
    nxp_output *output = &nxp_trace_state->output;
    uint8_t end[sizeof output->end + NXP_SEAL_SIZE];

    for (nxp_chunk *chunk = nxp_trace_state->history.first; chunk; chunk = chunk->next) {
        if (chunk->cut_time && chunk->cut_time != nxp_history_start())
            continue;
        for (nxp_envelope *record = NULL; (record = nxp_chunk_next(chunk, record));)
            adapt(to, record);
        if (!put(to, chunk->bytes, chunk->size))
            return false;
    }
    output->end = (nxp_end_record){nxp_clock_now(),
                                   output->failed ? output->lost_events : to->lost_events, reason};
    output->end_offset = to->offset;
    return put(to, end,
               nxp_seal_copy(end, NXP_RECORD_END, &output->end, sizeof output->end, NULL, 0));
}

bool nxp_history_write(nxp_end_reason reason)
{
    nxp_output *output = &nxp_trace_state->output;
    size_t size = (nxp_trace_state->capture.last_thread_id + (size_t)1) * sizeof(uint64_t);
    copy to = {.sequences = nxp_pages_allocate(size)};
    bool ok = false;

    if (!to.sequences)
        nxp_say("error: there is no memory for a snapshot");
    else if ((to.file = nxp_file_create(&output->counter, output->path))) {
        nxp_trace_state->totals.captures++;
        ok = put_all(&to, reason);
        DWORD error = GetLastError();
        if (!ok)
            nxp_say("error: cannot write %ls: %s (error %lu), so this snapshot is cut short",
                    nxp_file_shown_path(output->path), nxp_file_error_text(error), error);
        CloseHandle(to.file);
    }
    nxp_pages_free(to.sequences, size);
    return ok;
}
