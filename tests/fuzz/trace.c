/* libFuzzer target: imports any bytes as a trace of format FUZZ_FORMAT.
 *
 * Each input goes in twice, whole and then in two halves with a commit after every kilobyte. No
 * input may upset the database, and the two must agree. */
#include "ingest/import/file.h"
#include "ingest/read/format2.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { WRONG_CHECKSUM = 0xBAD, INPUTS_PER_DATABASE = 100 };

static trace_store store;
static error_info error;

static void require(bool holds, const char *message)
{
    if (!holds) {
        fprintf(stderr, "fuzz: %s\n", message);
        abort();
    }
}

/* Mutations would never pass a checksum, so each is made right unless it asks to stay wrong. */
static void mend_checksums(uint8_t *bytes, size_t size)
{
    nxp_envelope envelope;
    nxp_checksum checksum;

    for (size_t at = 0; at + sizeof envelope <= size; at++) {
        memcpy(&envelope, bytes + at, sizeof envelope);
        if (envelope.flags != NXP_RECORD_MARKER || envelope.size > size - at ||
            envelope.size < sizeof envelope + sizeof checksum)
            continue;

        size_t covered = envelope.size - sizeof checksum;

        memcpy(&checksum, bytes + at + covered, sizeof checksum);
        if (checksum != WRONG_CHECKSUM)
            checksum = nxp_record_checksum(bytes + at, covered);
        memcpy(bytes + at + covered, &checksum, sizeof checksum);
        at += envelope.size - 1;
    }
}

/* Returns the trace's id, or 0 if it was refused. */
static int64_t import(uint8_t *bytes, size_t size, const char *run, uint64_t commit_bytes)
{
    FILE *stream = fmemopen(bytes, size, "rb");
    import_progress progress = {0};
    file_import file = {
        {run, "input", "file"}, &store, &progress, commit_bytes, .cache_bytes = commit_bytes * 8};

    require(stream, "fmemopen failed");
    error.message[0] = 0;

    bool ok = scanner_open(&file.scanner, stream, size, false, &error) && import_trace(&file);
    int64_t trace_id = ok ? store.trace_id : 0;

    require(!store.database_failed, error.message);
    require(ok || error.message[0], "a failure has no message");
    store_reset(&store);
    scanner_close(&file.scanner);
    return trace_id;
}

/* Whether the two traces took in the same bytes and still differ. Half a damaged file can rightly
 * read otherwise than the whole, so damage excuses it. A half that ends the trace makes the whole
 * be skipped, and then nothing remarks on what follows the end. */
static bool differ(int64_t a, int64_t b)
{
    static const char sql[] =
        "WITH facts AS (SELECT trace_id, source_procedure_id AS a, timed_calls AS b,"
        " unwind_returns AS c, max_ticks AS d, child_calls AS e"
        " FROM nxp_procedure_total WHERE trace_id IN (?1, ?2)"
        " UNION ALL SELECT trace_id, issue_kind, occurrences, 0, 0, 0"
        " FROM nxp_issue_total WHERE trace_id IN (?1, ?2) AND issue_kind != 'trailing_data'"
        " UNION ALL SELECT trace_id, source_procedure_id, depth, self_ticks, reason, fiber"
        " FROM nxp_open_frame WHERE trace_id IN (?1, ?2))"
        " SELECT 1 FROM facts WHERE NOT EXISTS (SELECT 1 FROM facts WHERE a = 'damaged_block')"
        " GROUP BY a, b, c, d, e HAVING sum(trace_id = ?1) != sum(trace_id = ?2)";
    bool found = store_integer(&store, sql, SQL_VALUES(SQL_INT(a), SQL_INT(b)));

    require(!store.failed, error.message);
    return found;
}

static void renew_database(void)
{
    store_close(&store);
    database_close(store.database);
    store = (trace_store){.error = &error, .shared = true};
    require(database_open_to_write(NULL, 0, &store.database, &error), error.message);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static unsigned inputs;
    size_t format_at = sizeof(nxp_envelope) + offsetof(nxp_header_record, format);
    char whole[32], halves[32];

    if (size <= format_at)
        return 0;
    if (inputs++ % INPUTS_PER_DATABASE == 0)
        renew_database();
    snprintf(whole, sizeof whole, "whole %u", inputs);
    snprintf(halves, sizeof halves, "halves %u", inputs);

    uint8_t *bytes = memcpy(memory_alloc(size, 1), data, size);

    bytes[format_at] = FUZZ_FORMAT;
    if (FUZZ_FORMAT != FORMAT2)
        mend_checksums(bytes, size);

    int64_t first = import(bytes, size, whole, 0);
    size_t half = size / 2;

    /* Zeros at the end of a file are read as a tear, so the first half must not end in one. */
    while (half > 1 && bytes[half - 1] == 0)
        half--;
    import(bytes, half, halves, 1024);

    int64_t second = import(bytes, size, halves, 1024);

    require(!first || !second || !differ(first, second), "a continued import differs");
    free(bytes);
    return 0;
}
