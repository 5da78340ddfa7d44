/* libFuzzer target: imports any bytes as a sample file, and joins it.
 *
 * Each input goes in twice, whole and then in two halves with many commits. No input may upset the
 * database, the two must agree, and every sample must be in the totals of names. */
#include "ingest/import/file.h"
#include "ingest/samples/samples.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { WRONG_CHECKSUM = 0xBAD, INPUTS_PER_DATABASE = 50 };

static trace_store store;
static error_info error;

static void require(bool holds, const char *message)
{
    if (!holds) {
        fprintf(stderr, "fuzz: %s\n", message);
        abort();
    }
}

/* Seals each record anew, unless its checksum asks to stay wrong. */
static void seal_records(uint8_t *bytes, size_t size)
{
    byte_cursor in = cursor_make(bytes, size);
    nxp_envelope envelope;

    while (cursor_read(&in, &envelope, sizeof envelope) &&
           cursor_bytes(&in, envelope.size - sizeof envelope - sizeof(nxp_checksum))) {
        size_t covered = envelope.size - sizeof(nxp_checksum), at = in.offset;
        nxp_checksum checksum = nxp_record_checksum(bytes + at - covered, covered);

        if (cursor_u32(&in) != WRONG_CHECKSUM && !in.failed)
            memcpy(bytes + at, &checksum, sizeof checksum);
    }
}

/* Returns the run's id, or 0 if the file was refused. */
static int64_t import(uint8_t *bytes, size_t size, const char *run, uint64_t commit_bytes)
{
    FILE *stream = fmemopen(bytes, size, "rb");
    import_progress progress = {0};
    file_import file = {{run, "input", "file"}, &store, &progress, .commit_bytes = commit_bytes};

    require(stream, "fmemopen failed");
    error.message[0] = 0;

    bool ok = scanner_open(&file.scanner, stream, size, true, &error) && import_samples(&file);
    int64_t run_id = ok ? store_find_run(&store, &file.names) : 0;

    require(ok || error.message[0], "a failure has no message");
    require(!ok || samples_join(&store, run_id, NULL), error.message);
    require(!store.database_failed, error.message);
    store_reset(&store);
    scanner_close(&file.scanner);
    return run_id;
}

static bool loses_samples(int64_t run_id)
{
    return store_integer(&store,
                         "SELECT 1 FROM v_nxp_sample_summary WHERE run_id = ?1 AND (samples <>"
                         " (SELECT total(samples) FROM v_nxp_sampled_hotspots WHERE run_id = ?1)"
                         " OR samples + waiting_samples + profiler_samples <>"
                         " (SELECT total(samples) FROM v_nxp_samples WHERE run_id = ?1))",
                         SQL_VALUES(SQL_INT(run_id)));
}

/* Half a damaged file can rightly read otherwise than the whole. */
static bool differ(int64_t a, int64_t b)
{
    return store_integer(
        &store,
        "SELECT 1 FROM v_nxp_sampled_stacks WHERE run_id IN (?1, ?2) AND NOT EXISTS"
        " (SELECT 1 FROM nxp_sample_file WHERE run_id IN (?1, ?2)"
        " AND damaged_bytes > 0)"
        " GROUP BY name, depth, system_thread_id, samples, waiting_samples,"
        " inclusive_samples HAVING sum(run_id = ?1) <> sum(run_id = ?2)",
        SQL_VALUES(SQL_INT(a), SQL_INT(b)));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static unsigned inputs;
    char whole[32], halves[32];
    size_t half = size / 2;

    if (half == 0)
        return 0;
    if (inputs++ % INPUTS_PER_DATABASE == 0) {
        store_close(&store);
        database_close(store.database);
        store = (trace_store){.error = &error};
        require(database_open_to_write(NULL, 0, &store.database, &error), error.message);
    }
    snprintf(whole, sizeof whole, "whole %u", inputs);
    snprintf(halves, sizeof halves, "halves %u", inputs);

    uint8_t *bytes = memcpy(memory_alloc(size, 1), data, size);

    seal_records(bytes, size);

    int64_t first = import(bytes, size, whole, 0);

    import(bytes, half, halves, 256);

    int64_t second = import(bytes, size, halves, 256);

    require(!first || !loses_samples(first), "the names lack samples");
    require(!first || !second || !differ(first, second), "a continued import differs");
    require(!store.failed, error.message);
    free(bytes);
    return 0;
}
