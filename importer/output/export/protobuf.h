/* The little of the protocol buffer encoding that a pprof profile needs. */
#ifndef EXPORT_PROTOBUF_H
#define EXPORT_PROTOBUF_H

#include "support/buffer.h"

#include <stdint.h>

void protobuf_number(byte_buffer *out, unsigned field, uint64_t value);
/* Adds a message, a string or a packed list, and empties `contents` for the next. */
void protobuf_nest(byte_buffer *out, unsigned field, byte_buffer *contents);

#endif
