/* Who reads which events with a payload. */
#include "ingest/replay/payloads.h"

extern const payload_reader marks_reader, recorded_stacks_reader, waits_reader, heap_payload_reader;

const payload_reader *const payload_readers[] = {
    &marks_reader, &recorded_stacks_reader, &waits_reader, &heap_payload_reader, NULL,
};
