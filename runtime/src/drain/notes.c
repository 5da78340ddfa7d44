#include "drain/notes.h"

#include "trace/output.h"
#include "trace/state.h"

void nxp_notes_prepare(const nxp_thread *thread)
{
    const nxp_raw *note = nxp_thread_raw(thread, thread->consumed);
    nxp_capture *capture = &nxp_trace_state->capture;
    char text[NXP_NOTE_MAX_LENGTH + NXP_RAW_TEXT_LENGTH + 1];
    uint64_t position = thread->consumed;

    if (nxp_raw_kind_of(note) != NXP_RAW_NOTE || capture->last_text_id > NXP_EVENT_MAX_ID)
        return;
    size_t length = nxp_min(note->key, NXP_NOTE_MAX_LENGTH);
    for (size_t offset = 0; offset < length; offset += NXP_RAW_TEXT_LENGTH) {
        position += NXP_RAW_SIZE;
        nxp_copy(text + offset, nxp_thread_raw(thread, position)->text, NXP_RAW_TEXT_LENGTH);
    }
    text[length] = '\0';
    nxp_text_record record = {capture->last_text_id + 1};
    nxp_output_record(NXP_RECORD_TEXT, &record, sizeof record, text, length + 1);
    capture->last_text_id = record.text;
}

void nxp_notes_emit(nxp_run *run, const nxp_raw *raw)
{
    uint32_t id = nxp_trace_state->capture.last_text_id;

    if (id <= NXP_EVENT_MAX_ID)
        nxp_run_emit_at(run, NXP_EVENT_NOTE, id, raw->time);
    else
        run->thread->lost[NXP_GAP_NO_MEMORY]++;
}
