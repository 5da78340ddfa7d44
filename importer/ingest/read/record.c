/* Decodes records by table. Format 2 differs from format 3 in a few fields, mended here. */
#include "ingest/read/record.h"

#include "ingest/read/limits.h"
#include "support/memory.h"
#include "support/utf8.h"

#include <string.h>

static const record_shape format3_shapes[] = {
    [NXP_RECORD_MODULE] = {sizeof(nxp_module_record), 1},
    [NXP_RECORD_UNLOAD] = {sizeof(nxp_unload_record), 0},
    [NXP_RECORD_PROCEDURE] = {sizeof(nxp_procedure_record), TEXT_COUNT},
    [NXP_RECORD_THREAD] = {sizeof(nxp_thread_record), 1},
    [NXP_RECORD_GAP] = {sizeof(nxp_gap_record), 0},
    [NXP_RECORD_END] = {sizeof(nxp_end_record), 0},
    [NXP_RECORD_EVENTS] = {sizeof(nxp_events_record), 0},
    [NXP_RECORD_CLOCK] = {sizeof(nxp_clock_record), 0},
    [NXP_RECORD_THREAD_NAME] = {sizeof(nxp_thread_name_record), 1},
    [NXP_RECORD_THREAD_END] = {sizeof(nxp_thread_end_record), 0},
    [NXP_RECORD_COUNTING] = {sizeof(nxp_counting_record), 0},
    [NXP_RECORD_EXCEPTION] = {sizeof(nxp_exception_record), 0},
    [NXP_RECORD_PROCESS] = {sizeof(nxp_process_record), 0},
    [NXP_RECORD_ENDING] = {sizeof(nxp_ending_record), 0},
    [NXP_RECORD_NOTICE] = {sizeof(nxp_notice_record), 0},
    [NXP_RECORD_TEXT] = {sizeof(nxp_text_record), 1},
    [NXP_RECORD_OPEN_WAIT] = {sizeof(nxp_open_wait_record), 0},
    [NXP_RECORD_DEFINITION] = {sizeof(nxp_definition_record), 0},
    [NXP_RECORD_SETTLED] = {sizeof(nxp_settled_record), 0},
};

static const record_shape format2_shapes[COUNT_OF(format3_shapes)] = {
    [NXP_RECORD_MODULE] = {sizeof(nxp_module_record), 1},
    [NXP_RECORD_UNLOAD] = {sizeof(nxp_unload_record), 0},
    [NXP_RECORD_PROCEDURE] = {sizeof(nxp_procedure_record), TEXT_COUNT},
    [NXP_RECORD_THREAD] = {sizeof(nxp_thread_record), 1},
    [FORMAT2_RECORD_CALLS] = {sizeof(format2_block), 0},
    [NXP_RECORD_GAP] = {sizeof(nxp_gap_record), 0},
    [NXP_RECORD_END] = {offsetof(nxp_end_record, reason), 0},
};

static void read_format2_fields(uint16_t kind, byte_cursor *in, trace_record *record)
{
    uint8_t *fields = (uint8_t *)record;
    size_t size = format2_shapes[kind].fixed_bytes;
    size_t head = kind == NXP_RECORD_PROCEDURE ? offsetof(nxp_procedure_record, stable_id) : 0;

    if (head) {
        cursor_read(in, fields, head);
        cursor_u32(in); /* padding */
    }
    cursor_read(in, fields + head, size - head);
    if (kind == NXP_RECORD_THREAD) {
        record->format2_flags = record->thread.system_id;
        record->thread.system_id = record->thread.thread;
    } else if (kind == NXP_RECORD_GAP) {
        record->format2_flags = record->gap.reason;
        record->gap.reason = 0;
    } else if (kind == FORMAT2_RECORD_CALLS) {
        *in = cursor_slice(in, (uint64_t)record->calls.count * sizeof(format2_call));
    }
}

/* Format 2 does not name its code page, so what is not UTF-8 is taken as the commonest. */
static const char *to_utf8(byte_buffer *storage, const char *text, size_t size, bool old)
{
    buffer_truncate(storage, 0);
    if (utf8_is_valid(text, size))
        return text;
    if (old)
        utf8_append_converted(storage, text, size, ENCODING_WINDOWS_1252);
    else
        utf8_append_repaired(storage, text, size);
    return buffer_text(storage);
}

record_status record_decode(unsigned format, const scanned_record *scanned, trace_record *record)
{
    bool old = format == FORMAT2;
    const record_shape *shapes = old ? format2_shapes : format3_shapes;
    byte_cursor in = scanned->payload;

    if (scanned->kind >= COUNT_OF(format3_shapes) || shapes[scanned->kind].fixed_bytes == 0)
        return RECORD_UNKNOWN;
    memset(record, 0, offsetof(trace_record, storage));
    if (old)
        read_format2_fields(scanned->kind, &in, record);
    else
        cursor_read(&in, record, shapes[scanned->kind].fixed_bytes);
    for (unsigned i = 0; i < shapes[scanned->kind].strings; i++) {
        const char *text = old && i == TEXT_LINKAGE_NAME ? NULL : cursor_string(&in);
        size_t size = text ? strlen(text) : 0;

        if (size > LIMIT_TEXT_BYTES)
            return RECORD_LONG_TEXT;
        record->text[i] = text ? to_utf8(&record->storage[i], text, size, old) : NULL;
    }
    record->rest = cursor_slice(&in, cursor_left(&in));
    return in.failed ? RECORD_MALFORMED : RECORD_DECODED;
}

void record_free(trace_record *record)
{
    for (size_t i = 0; i < TEXT_COUNT; i++)
        buffer_free(&record->storage[i]);
}
