/* Measures the trace's clock against QueryPerformanceCounter, whose frequency is known. */
#include "ingest/store/clock.h"

/* A reading is good to about a microsecond, so this span gives one part in 10,000. */
static const double min_span_seconds = 0.01;

void store_clock_reading(trace_store *store, uint64_t time, uint64_t qpc)
{
    store_run(store, "INSERT OR IGNORE INTO nxp_clock_reading VALUES (?, ?, ?)",
              SQL_VALUES(SQL_INT(store->trace_id), SQL_NUMBER(time), SQL_NUMBER(qpc)));
}

/* Returns 0 if the readings do not allow a measurement. */
static double measure_frequency(trace_store *store, double qpc_frequency)
{
    sqlite3_stmt *row = store_query(
        store, "SELECT timestamp, qpc FROM nxp_clock_reading WHERE trace_id = ? ORDER BY timestamp",
        SQL_VALUES(SQL_INT(store->trace_id)));

    if (!row)
        return 0;

    uint64_t first_time = (uint64_t)sqlite3_column_int64(row, 0), last_time = first_time;
    uint64_t first_qpc = (uint64_t)sqlite3_column_int64(row, 1), last_qpc = first_qpc;
    bool in_step = true;

    while (store_next(store, row)) {
        uint64_t qpc = (uint64_t)sqlite3_column_int64(row, 1);

        in_step = in_step && qpc >= last_qpc;
        last_time = (uint64_t)sqlite3_column_int64(row, 0);
        last_qpc = qpc;
    }

    double seconds = (double)(last_qpc - first_qpc) / qpc_frequency;

    return in_step && seconds >= min_span_seconds ? (double)(last_time - first_time) / seconds : 0;
}

void store_clock_frequency(trace_store *store, const nxp_header_record *header, bool stepped_back)
{
    uint64_t frequency = header->clock_frequency;

    if (header->clock == NXP_CLOCK_TSC && header->qpc_frequency && !stepped_back) {
        double measured = measure_frequency(store, (double)header->qpc_frequency);

        if (measured >= 1 && measured < 0x1p63)
            frequency = (uint64_t)(measured + 0.5); /* NOLINT(bugprone-incorrect-roundings) */
    }
    store_run(store, "UPDATE nxp_trace SET clock_frequency = ? WHERE id = ?",
              SQL_VALUES(SQL_NUMBER(frequency), SQL_INT(store->trace_id)));
}
