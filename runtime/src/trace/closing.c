#include "trace/closing.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/state.h"
#include "base/text.h"
#include "trace/output.h"
#include "trace/seal.h"
#include "trace/state.h"

static bool write_end_at(uint64_t offset, nxp_end_record end)
{
    nxp_output *output = &nxp_trace_state->output;
    size_t size = nxp_seal_copy(output->buffer, NXP_RECORD_END, &end, sizeof end, NULL, 0);

    if (!nxp_file_write(output->file, offset, output->buffer, size))
        return false;
    nxp_file_cut(output->file, offset + size);
    nxp_trace_state->totals.bytes += size;
    return true;
}

/* On a full disk, the end takes the place of the last block, so that the trace states its loss. */
static void write_end(nxp_end_reason reason)
{
    nxp_output *output = &nxp_trace_state->output;
    nxp_end_record end = {nxp_clock_now(), output->lost_events, reason};

    output->end = end;
    output->end_offset = output->offset;
    if (write_end_at(output->offset, end))
        return;
    output->failed = true;
    end.lost_events += output->last_written.events;
    if (output->last_written.offset && write_end_at(output->last_written.offset, end))
        nxp_output_count_lost(output->last_written.events);
    else
        nxp_say("error: cannot end %ls, which lost %llu events", nxp_file_shown_path(output->path),
                output->lost_events);
}

static void close_file(void)
{
    HANDLE file = nxp_trace_state->output.file;

    nxp_trace_state->output.file = NULL;
    nxp_order_stores();
    if (!nxp_keeps())
        CloseHandle(file);
}

static void tell_of_deletion(void)
{
    nxp_output *output = &nxp_trace_state->output;

    if (!output->deletion_told)
        nxp_say("error: %ls was deleted or moved while it was being written; set NEXUS_PROFILE_DIR "
                "to a folder that is left alone",
                nxp_file_shown_path(output->path));
    output->deletion_told = true;
}

void nxp_closing_check_file(void)
{
    if (!nxp_keeps() && nxp_file_is_deleted(nxp_trace_state->output.file))
        tell_of_deletion();
}

bool nxp_closing_finish(nxp_end_reason reason)
{
    bool whole = nxp_output_flush();

    if (nxp_keeps()) {
        close_file();
        return whole;
    }
    write_end(reason);
    nxp_closing_check_file();
    close_file();
    if (!nxp_file_exists(nxp_trace_state->output.path))
        tell_of_deletion();
    return !nxp_trace_state->output.failed;
}

void nxp_closing_amend(uint64_t number, uint64_t offset, const nxp_ending_record *ending,
                       const nxp_end_record *end)
{
    uint8_t tail[sizeof *ending + sizeof *end + NXP_SEAL_SIZE + NXP_SEAL_SIZE];
    size_t size = nxp_seal_copy(tail, NXP_RECORD_ENDING, ending, sizeof *ending, NULL, 0);
    HANDLE file = nxp_file_reopen(number, nxp_base_state->scratch);

    size += nxp_seal_copy(tail + size, NXP_RECORD_END, end, sizeof *end, NULL, 0);
    if (!file)
        return;
    nxp_file_write(file, offset, tail, size);
    CloseHandle(file);
}

/* The number is not used again, since a killed thread's handle can keep the name taken. */
static void delete_unfinished_file(void)
{
    uint64_t number = nxp_base_state->unfinished_file;

    if (!number)
        return;
    nxp_trace_state->output.counter = number;
    nxp_file_delete(number, nxp_base_state->scratch);
    nxp_file_keep();
}

void nxp_closing_abandon(void)
{
    close_file();
    delete_unfinished_file();
}

void nxp_closing_recover(void)
{
    if (nxp_base_state->unfinished_file && nxp_trace_state->output.file && !nxp_keeps())
        close_file();
    delete_unfinished_file();
}
