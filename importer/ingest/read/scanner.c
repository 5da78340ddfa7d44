/* Finds the records of a trace. Those of a sample file are wrapped as in format 3.
 *
 * Format 3 has a marker and a checksum, so the scan recovers at the next record that has both.
 * Format 2 has neither: a bad size ends it, and a torn record is known only by its zeros. */
#include "ingest/read/scanner.h"

#include "ingest/read/format2.h"
#include "ingest/read/limits.h"
#include "support/memory.h"

#include <inttypes.h>
#include <string.h>

/* A search checksums at most this much in vain, plus a multiple of the file's size so far. */
enum { SEARCH_ALLOWANCE_BYTES = 64 << 20, SEARCH_ALLOWANCE_FACTOR = 4 };

enum { FORMAT2_HEADER_BYTES = offsetof(nxp_header_record, start_qpc) };

static bool read_envelope(trace_source *source, uint64_t offset, nxp_envelope *envelope)
{
    const uint8_t *bytes = source_bytes(source, offset, sizeof *envelope);

    if (bytes)
        memcpy(envelope, bytes, sizeof *envelope);
    return bytes != NULL;
}

/* The size that a format 3 envelope at `offset` claims, or 0 if there is none. */
static uint32_t marked_size(trace_source *source, uint64_t offset)
{
    nxp_envelope envelope;

    if (!read_envelope(source, offset, &envelope) || envelope.flags != NXP_RECORD_MARKER ||
        envelope.size < sizeof envelope + sizeof(nxp_checksum) ||
        envelope.size > NXP_RECORD_MAX_SIZE)
        return 0;
    return envelope.size;
}

static bool checksum_holds(trace_source *source, uint64_t offset, uint32_t size)
{
    const uint8_t *bytes = source_bytes(source, offset, size);
    nxp_checksum stored;

    if (!bytes)
        return false;
    memcpy(&stored, bytes + size - sizeof stored, sizeof stored);
    return stored == nxp_record_checksum(bytes, size - sizeof stored);
}

static scan_status take(trace_scanner *scanner, uint32_t size, size_t trailer_bytes,
                        scanned_record *record)
{
    const uint8_t *bytes = source_bytes(&scanner->source, scanner->offset, size);

    if (!bytes)
        return SCAN_CUT;
    memcpy(&record->kind, bytes, sizeof record->kind);
    record->payload =
        cursor_make(bytes + sizeof(nxp_envelope), size - sizeof(nxp_envelope) - trailer_bytes);
    scanner->offset += size;
    return SCAN_RECORD;
}

/* Sets next_good, and returns SCAN_DAMAGE, if a good record follows the bad one. */
static scan_status search(trace_scanner *scanner)
{
    trace_source *source = &scanner->source;

    for (uint64_t at = scanner->offset + 1; at < source->zeros_from && !source->failed; at++) {
        uint32_t size = marked_size(source, at);

        if (size == 0 || size > source->size - at)
            continue;
        if (checksum_holds(source, at, size)) {
            scanner->next_good = at;
            return SCAN_DAMAGE;
        }
        scanner->wasted_bytes += size;
        if (scanner->wasted_bytes > SEARCH_ALLOWANCE_BYTES + SEARCH_ALLOWANCE_FACTOR * at) {
            error_set(source->error, "it is too damaged to search after byte %" PRIu64,
                      scanner->offset);
            return SCAN_REFUSED;
        }
    }
    return SCAN_DAMAGED_TAIL;
}

static scan_status next_format3(trace_scanner *scanner, scanned_record *record)
{
    trace_source *source = &scanner->source;
    uint32_t size = marked_size(source, scanner->offset);

    if (size && checksum_holds(source, scanner->offset, size))
        return take(scanner, size, sizeof(nxp_checksum), record);

    scan_status status = scanner->next_good > scanner->offset ? SCAN_DAMAGE : search(scanner);
    uint64_t end = scanner->offset + (size ? size : sizeof(nxp_envelope));

    if (status == SCAN_DAMAGE) {
        /* Neighbours that kept their envelopes are reported one by one. */
        bool neighbour = size && end < scanner->next_good && marked_size(source, end);

        scanner->offset = neighbour ? end : scanner->next_good;
    }
    return status == SCAN_DAMAGED_TAIL && end > source->zeros_from ? SCAN_CUT : status;
}

/* Whether the zeros at the end of the file began inside this format 2 record. A whole record can
 * end in zeros too, so they must cover a field that would not be 0. */
static bool is_torn(trace_source *source, uint64_t offset, nxp_envelope envelope)
{
    uint64_t end = offset + envelope.size;
    uint64_t zeros = end > source->zeros_from ? end - source->zeros_from : 0;
    uint64_t payload = envelope.size - sizeof envelope;

    if (zeros > 0 && zeros >= payload)
        return true;
    if (envelope.kind != FORMAT2_RECORD_CALLS)
        return envelope.kind != NXP_RECORD_END && end < source->size && zeros > sizeof(uint64_t);
    if (payload < sizeof(format2_block) + sizeof(format2_call))
        return false;
    if (zeros >= sizeof(format2_call) - offsetof(format2_call, procedure))
        return true;
    return end < source->size && zeros >= sizeof(uint64_t);
}

static scan_status next_format2(trace_scanner *scanner, scanned_record *record)
{
    trace_source *source = &scanner->source;
    nxp_envelope envelope;

    if (!read_envelope(source, scanner->offset, &envelope))
        return SCAN_CUT;
    if (envelope.size < sizeof envelope) {
        if (scanner->offset + sizeof envelope > source->zeros_from)
            return SCAN_CUT;
        error_set(source->error, "the record at byte %" PRIu64 " has the impossible size %" PRIu32,
                  scanner->offset, envelope.size);
        return SCAN_REFUSED;
    }
    if (envelope.size > LIMIT_RECORD_BYTES) {
        error_set(source->error,
                  "the record at byte %" PRIu64 " claims %" PRIu32 " bytes, and the limit is %d",
                  scanner->offset, envelope.size, LIMIT_RECORD_BYTES);
        return SCAN_REFUSED;
    }
    if (is_torn(source, scanner->offset, envelope))
        return SCAN_CUT;
    return take(scanner, envelope.size, 0, record);
}

static bool is_format2(const trace_scanner *scanner)
{
    return !scanner->is_samples && scanner->header.format == FORMAT2;
}

scan_status scanner_next(trace_scanner *scanner, scanned_record *record)
{
    scan_status status = SCAN_END;

    record->offset = scanner->offset;
    if (scanner->offset < scanner->source.size)
        status =
            is_format2(scanner) ? next_format2(scanner, record) : next_format3(scanner, record);
    return scanner->source.failed ? SCAN_FAILED : status;
}

void scanner_close(trace_scanner *scanner)
{
    source_close(&scanner->source);
    free(scanner->program);
}

/* Both kinds of header begin with their magic and format, and have the byte order in one place. */
static bool check_version(const trace_scanner *scanner, error_info *error)
{
    const nxp_header_record *header = &scanner->header;
    bool is_trace = !scanner->is_samples;

    if (header->byte_order != NXP_TRACE_BYTE_ORDER)
        return error_set(error, "its header is damaged, or it is not little-endian");
    if (!is_trace && (header->format < 1 || header->format > NXP_SAMPLE_FORMAT))
        error_set(error, "it is sample format %d, and this build reads formats 1 to %d",
                  header->format, NXP_SAMPLE_FORMAT);
    else if (is_trace && header->format != FORMAT2 && header->format != NXP_TRACE_FORMAT)
        error_set(error, "it is format %d, and this build reads formats 2 and 3", header->format);
    else if (is_trace && header->abi != NXP_TRACE_ABI)
        error_set(error, "it has ABI version %d, and this build reads version 1", header->abi);
    else
        return true;
    return error_hint(error, "use the importer that came with that %s",
                      is_trace ? "runtime" : "nxctl");
}

static bool header_is_cut(const trace_scanner *scanner)
{
    return !scanner->source.failed &&
           error_set(scanner->source.error, "it ends inside its header, so it holds no %s",
                     scanner->is_samples ? "samples" : "calls");
}

static bool read_header(trace_scanner *scanner, error_info *error)
{
    trace_source *source = &scanner->source;
    bool is_samples = scanner->is_samples;
    const char *magic = is_samples ? NXP_SAMPLE_MAGIC : NXP_TRACE_MAGIC;
    nxp_envelope envelope = {0};
    const uint8_t *bytes = NULL;
    scanned_record record;

    if (source->zeros_from == 0)
        return error_set(error, source->size ? "it holds only zeros" : "it is empty");
    if (read_envelope(source, 0, &envelope))
        bytes = source_bytes(source, sizeof envelope, strlen(magic));
    if (!bytes || envelope.kind != NXP_RECORD_HEADER || memcmp(bytes, magic, strlen(magic)) != 0)
        return !source->failed && error_set(error, "it is not a %s: it has no %s header",
                                            is_samples ? "sample file" : "trace", magic);
    if (!(bytes = source_bytes(source, sizeof envelope, FORMAT2_HEADER_BYTES)))
        return header_is_cut(scanner);
    memcpy(&scanner->header, bytes, FORMAT2_HEADER_BYTES);
    if (!check_version(scanner, error))
        return false;

    bool old = is_format2(scanner);
    size_t known = is_samples ? sizeof scanner->samples
                   : old      ? FORMAT2_HEADER_BYTES
                              : sizeof scanner->header;
    size_t trailer = old ? 0 : sizeof(nxp_checksum);

    if (envelope.size > source->size)
        return header_is_cut(scanner);
    if (envelope.size < sizeof envelope + known + trailer || envelope.size > NXP_RECORD_MAX_SIZE ||
        (!old && !checksum_holds(source, 0, envelope.size)) ||
        take(scanner, envelope.size, trailer, &record) != SCAN_RECORD)
        return !source->failed && error_set(error, "its header is damaged");
    cursor_read(&record.payload, &scanner->header, known);

    const char *program = cursor_string(&record.payload);

    scanner->program = text_copy(program ? program : "");
    return (is_samples ? scanner->samples.qpc_frequency : scanner->header.clock_frequency) ||
           error_set(error, "its header gives a clock frequency of 0");
}

bool scanner_open(trace_scanner *scanner, FILE *file, uint64_t size, bool is_samples,
                  error_info *error)
{
    *scanner = (trace_scanner){.is_samples = is_samples};
    return source_open(&scanner->source, file, size, error) && read_header(scanner, error);
}
