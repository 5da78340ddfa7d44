/* Who reads which events with a payload. */
#include "ingest/replay/payloads.h"

const payload_reader *const payload_readers[] = {
    &marks_reader,
    NULL,
};
