#include "trace/seal.h"

size_t nxp_seal(uint8_t *record, nxp_record_kind kind, size_t payload_size)
{
    size_t size = payload_size + NXP_SEAL_SIZE;
    nxp_envelope envelope = {(uint16_t)kind, NXP_RECORD_MARKER, (uint32_t)size};

    __builtin_memcpy(record, &envelope, sizeof envelope);
    nxp_checksum checksum = nxp_record_checksum(record, size - sizeof checksum);
    __builtin_memcpy(record + size - sizeof checksum, &checksum, sizeof checksum);
    return size;
}

size_t nxp_seal_copy(uint8_t *record, nxp_record_kind kind, const void *fields, size_t size,
                     const char *text, size_t text_size)
{
    nxp_copy(record + sizeof(nxp_envelope), fields, size);
    nxp_copy(record + sizeof(nxp_envelope) + size, text, text_size);
    return nxp_seal(record, kind, size + text_size);
}
