/* Opens a sample file. Its records are framed as those of trace format 3, so one scanner serves. */
#include "ingest/samples/samples.h"

#include "ingest/samples/records.h"
#include "support/file.h"
#include "support/path.h"

#include <string.h>

static bool starts_as_samples(const uint8_t *bytes)
{
    return bytes && memcmp(bytes + sizeof(nxp_envelope), NXP_SAMPLE_MAGIC, 4) == 0;
}

bool samples_is_file(const char *path)
{
    uint8_t start[sizeof(nxp_envelope) + 4] = {0};
    error_info ignored = {0};
    FILE *stream;

    if (text_ends_with_nocase(path, NXP_SAMPLE_EXTENSION))
        return true;
    if (!file_open(path, "rb", &stream, &ignored))
        return false;

    bool whole = fread(start, sizeof start, 1, stream) == 1;

    fclose(stream);
    return whole && starts_as_samples(start);
}

static bool check_version(trace_source *source, nxp_sample_header *header, error_info *error)
{
    size_t size = offsetof(nxp_sample_header, process_id);
    const uint8_t *bytes = source_bytes(source, 0, sizeof(nxp_envelope) + size);

    if (source->zeros_from == 0)
        return error_set(error, source->size ? "it holds only zeros" : "it is empty");
    if (!starts_as_samples(bytes))
        return !source->failed &&
               error_set(error, "it is not a sample file: it has no NXPS header");
    memcpy(header, bytes + sizeof(nxp_envelope), size);
    if (header->byte_order != NXP_TRACE_BYTE_ORDER)
        return error_set(error, "its header is damaged, or it is not little-endian");
    if (header->format >= 1 && header->format <= NXP_SAMPLE_FORMAT)
        return true;
    error_set(error, "it is sample format %d, and this build reads formats 1 to %d", header->format,
              NXP_SAMPLE_FORMAT);
    return error_hint(error, "use the importer that came with that nxctl");
}

bool samples_open(sample_file *file, FILE *stream, uint64_t size, error_info *error)
{
    trace_scanner *scanner = &file->scanner;
    scanned_record record;

    *file = (sample_file){.scanner.header.format = NXP_TRACE_FORMAT};
    if (!source_open(&scanner->source, stream, size, error) ||
        !check_version(&scanner->source, &file->header, error))
        return false;

    scan_status status = scanner_next(scanner, &record);

    if (status == SCAN_FAILED)
        return false;
    if (status == SCAN_CUT)
        return error_set(error, "it ends inside its header, so it holds no samples");
    if (status != SCAN_RECORD || record.kind != NXP_SAMPLE_HEADER ||
        !cursor_read(&record.payload, &file->header, sizeof file->header))
        return error_set(error, "its header is damaged");
    if (file->header.qpc_frequency == 0)
        return error_set(error, "its header gives a clock frequency of 0");

    char *path = sample_text(&record.payload);

    file->process_name = text_copy(path_name(path));
    free(path);
    return true;
}

void samples_close(sample_file *file)
{
    scanner_close(&file->scanner);
    free(file->process_name);
    file->process_name = NULL;
}
