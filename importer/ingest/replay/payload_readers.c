/* Who reads which events with a payload. */
#include "ingest/heap/heap.h"
#include "ingest/replay/payloads.h"
#include "ingest/samples/recorded.h"
#include "ingest/store/waits.h"

const payload_reader *const payload_readers[] = {
    &marks_reader, &recorded_stacks_reader, &waits_reader, &heap_payload_reader, NULL,
};
