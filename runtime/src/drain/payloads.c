#include "drain/payloads.h"

#include "base/clock.h"
#include "trace/describe.h"
#include "trace/output.h"
#include "trace/state.h"

static void read_data(const nxp_thread *thread, const nxp_raw *raw, uint64_t *data)
{
    uint64_t position = (uint64_t)((const uint8_t *)raw - thread->ring);

    for (size_t i = 1, length = nxp_raw_length(raw); i < length; i++)
        *data++ = nxp_thread_raw(thread, position + i * NXP_RAW_SIZE)->data;
}

bool nxp_payloads_need_records(const nxp_raw *raw)
{
    const nxp_definition *written = nxp_trace_state->capture.last_definition;

    return nxp_raw_kind_of(raw) == NXP_RAW_PAYLOAD &&
           (nxp_raw_payload_kind(raw) & NXP_PAYLOAD_TEXT ||
            raw->key > (written ? written->key : 0));
}

static void write_text(const nxp_thread *thread, const nxp_raw *raw)
{
    nxp_text_record record = {++nxp_trace_state->capture.last_text_id};
    uint64_t text[NXP_TEXT_WORDS];

    read_data(thread, raw, text);
    nxp_output_record(NXP_RECORD_TEXT, &record, sizeof record, (const char *)text, raw->key + 1);
}

void nxp_payloads_prepare(const nxp_thread *thread)
{
    const nxp_raw *raw = nxp_thread_raw(thread, thread->consumed);

    if (!nxp_payloads_need_records(raw))
        return;
    if (nxp_raw_payload_kind(raw) & NXP_PAYLOAD_TEXT)
        write_text(thread, raw);
    else
        nxp_describe_definitions();
}

void nxp_payloads_emit(nxp_batch *batch, const nxp_raw *raw)
{
    nxp_block *block = &nxp_trace_state->output.block;
    nxp_payload payload = {0};

    payload.kind = nxp_raw_payload_kind(raw);
    if (payload.kind & NXP_PAYLOAD_TEXT) {
        payload.key = 0;
        payload.fields[0] = nxp_trace_state->capture.last_text_id;
    } else {
        payload.key = raw->key;
        read_data(batch->thread, raw, payload.fields);
    }
    uint64_t ticks = nxp_batch_ticks_until(batch, raw->time);
    batch->out = nxp_payload_encode(&block->model, &block->payloads, batch->out, &payload, &ticks);
    batch->time += ticks;
    if (raw->time > nxp_trace_state->capture.last_payload_time)
        nxp_trace_state->capture.last_payload_time = raw->time;
    nxp_trace_state->capture.unsettled_payloads++;
    batch->count++;
    batch->program_events++;
}

void nxp_payloads_settle(uint64_t time)
{
    /* Each record ends the open block, but a reader holds all the payloads between two. */
    enum { LEAST_GAP_NS = 20000000, MANY_PAYLOADS = 1 << 16 };
    nxp_capture *capture = &nxp_trace_state->capture;

    if (!capture->last_definition || capture->last_payload_time < capture->settled_time ||
        (time - capture->settled_time < nxp_clock_ticks_of_ns(LEAST_GAP_NS) &&
         capture->unsettled_payloads < MANY_PAYLOADS))
        return;
    nxp_output_record(NXP_RECORD_SETTLED, &(nxp_settled_record){time}, sizeof(nxp_settled_record),
                      NULL, 0);
    capture->settled_time = time;
    capture->unsettled_payloads = 0;
}
