/* The two encodings of Parquet that the tables use, as its page "Encodings" defines them. */
#ifndef PARQUET_ENCODINGS_H
#define PARQUET_ENCODINGS_H

#include "support/buffer.h"

#include <stdint.h>

/* The bits that the value needs: 0 for 0. */
unsigned encoding_width(uint64_t value);

/* The hybrid of runs and packed bits, for values of at most `width` bits. */
void encoding_hybrid(byte_buffer *out, const uint64_t *values, size_t count, unsigned width);
/* DELTA_BINARY_PACKED, for the bits of signed values. */
void encoding_deltas(byte_buffer *out, const uint64_t *values, size_t count);

#endif
