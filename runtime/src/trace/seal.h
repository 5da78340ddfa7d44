/* Puts the envelope and the checksum around a payload. Each returns the size of the record. */
#ifndef NXP_SEAL_H
#define NXP_SEAL_H

#include "base/base.h"
#include "nxp_trace.h"

enum { NXP_SEAL_SIZE = sizeof(nxp_envelope) + sizeof(nxp_checksum) };

/* The payload is in place already. */
size_t nxp_seal(uint8_t *record, nxp_record_kind kind, size_t payload_size);

/* The payload is `fields`, and then `text_size` bytes of text. */
size_t nxp_seal_copy(uint8_t *record, nxp_record_kind kind, const void *fields, size_t size,
                     const char *text, size_t text_size);

#endif
