/* Reads a trace file in large pieces, through one buffer. */
#include "ingest/read/source.h"

#include "nxp_hash.h"
#include "support/file.h"

enum { READ_AHEAD_BYTES = 256 << 10, SAMPLE_BYTES = 64 << 10 };

static size_t at_most(uint64_t size, size_t most)
{
    return size < most ? (size_t)size : most;
}

static bool fill(trace_source *source, uint64_t offset, size_t size)
{
    buffer_truncate(&source->cached, 0);
    source->cached_offset = offset;
    if (file_seek(source->file, offset) &&
        fread(buffer_extend(&source->cached, size), 1, size, source->file) == size)
        return true;
    source->failed = true;
    return feof(source->file) ? error_set(source->error, "it shrank while it was being read")
                              : error_errno(source->error, "cannot read it");
}

const uint8_t *source_bytes(trace_source *source, uint64_t offset, size_t size)
{
    if (source->failed || offset > source->size || size > source->size - offset)
        return NULL;
    if ((offset < source->cached_offset ||
         offset + size > source->cached_offset + source->cached.size) &&
        !fill(source, offset, at_most(source->size - offset, size + READ_AHEAD_BYTES)))
        return NULL;
    return (const uint8_t *)buffer_text(&source->cached) + (offset - source->cached_offset);
}

static void find_zeros(trace_source *source)
{
    size_t left = 0;

    while (left == 0 && source->zeros_from > 0) {
        left = at_most(source->zeros_from, READ_AHEAD_BYTES);
        const uint8_t *bytes = source_bytes(source, source->zeros_from - left, left);

        if (!bytes)
            return;
        for (; left > 0 && bytes[left - 1] == 0; left--)
            source->zeros_from--;
    }
}

bool source_open(trace_source *source, FILE *file, uint64_t size, error_info *error)
{
    *source = (trace_source){.file = file, .size = size, .zeros_from = size, .error = error};
    find_zeros(source);
    return !source->failed;
}

void source_close(trace_source *source)
{
    if (source->file)
        fclose(source->file);
    buffer_free(&source->cached);
}

trace_source source_peek(const char *path, error_info *ignored)
{
    trace_source source = {.error = ignored};
    file_info info;

    if (file_stat(path, &info, ignored) && info.is_regular &&
        file_open(path, "rb", &source.file, ignored))
        source.size = info.size;
    return source;
}

uint64_t source_fingerprint(trace_source *source, uint64_t size)
{
    size_t sample = at_most(size, SAMPLE_BYTES);
    const uint64_t starts[] = {0, size - sample};
    uint64_t hash = 0;

    for (size_t i = 0; i < 2; i++) {
        const uint8_t *bytes = source_bytes(source, starts[i], sample);

        hash = bytes ? nxp_hash(hash, bytes, sample) : 0;
    }
    return hash;
}
