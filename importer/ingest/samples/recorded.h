/* Imports the stacks of addresses that a trace defines for its waits and allocations. */
#ifndef SAMPLES_RECORDED_H
#define SAMPLES_RECORDED_H

#include "ingest/replay/payloads.h"

extern const payload_reader recorded_stacks_reader;

#endif
