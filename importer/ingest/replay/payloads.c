/* A reader's saved state is its first number, the size of its bytes, and those bytes. */
#include "ingest/replay/payloads.h"

#define FOR_EACH_READER(reader)                                                                    \
    for (const payload_reader *const *next = payload_readers, *(reader); ((reader) = *next); next++)

bool payloads_open(trace_replay *replay, byte_cursor *saved)
{
    byte_cursor states[NXP_PAYLOAD_NUMBERS] = {0};

    while (saved && cursor_left(saved) > 0) {
        uint64_t owner = cursor_u64(saved);
        byte_cursor state = cursor_slice(saved, cursor_u64(saved));

        if (owner < NXP_PAYLOAD_NUMBERS && !states[owner].data)
            states[owner] = state;
    }

    bool ok = !(saved && saved->failed);

    FOR_EACH_READER (reader) {
        byte_cursor *state = &states[reader->first];

        replay->readers[reader->first] =
            reader->open ? reader->open(replay, state->data ? state : NULL) : replay;
        ok = ok && !state->failed;
    }
    return ok;
}

void payloads_event(trace_replay *replay, const payload_event *event)
{
    unsigned number = nxp_payload_number(event->kind);

    FOR_EACH_READER (reader)
        if (number >= reader->first && number <= reader->last && reader->event)
            reader->event(replay->readers[reader->first], event);
}

void payloads_define(trace_replay *replay, const trace_record *record)
{
    FOR_EACH_READER (reader)
        if (reader->define)
            reader->define(replay->readers[reader->first], record->definition.kind,
                           record->definition.key, record->rest);
}

void payloads_settle(trace_replay *replay, uint64_t time)
{
    FOR_EACH_READER (reader)
        if (reader->settle)
            reader->settle(replay->readers[reader->first], time);
}

void payloads_lose(trace_replay *replay, replay_thread *thread)
{
    FOR_EACH_READER (reader)
        if (reader->lose)
            reader->lose(replay->readers[reader->first], thread);
}

void payloads_save(trace_replay *replay, byte_buffer *state, bool at_end)
{
    FOR_EACH_READER (reader) {
        byte_buffer own = {0};

        if (!reader->save)
            continue;
        reader->save(replay->readers[reader->first], &own, at_end);
        buffer_append(state, (uint64_t[]){reader->first, own.size}, 2 * sizeof(uint64_t));
        buffer_append(state, own.data, own.size);
        buffer_free(&own);
    }
}

void payloads_close(trace_replay *replay)
{
    FOR_EACH_READER (reader)
        if (reader->close && replay->readers[reader->first])
            reader->close(replay->readers[reader->first]);
}
