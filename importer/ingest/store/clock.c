/* Measures the trace's clock against QueryPerformanceCounter, whose frequency is known. */
#include "ingest/store/traces.h"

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
    sqlite3_stmt *row =
        store_query(store,
                    "SELECT max(timestamp) - min(timestamp), max(qpc) - min(qpc), max(qpc < before)"
                    " FROM (SELECT *, lag(qpc) OVER (ORDER BY timestamp) AS before"
                    " FROM nxp_clock_reading WHERE trace_id = ?)",
                    SQL_VALUES(SQL_INT(store->trace_id)));

    if (!row)
        return 0;

    double ticks = sqlite3_column_double(row, 0);
    double seconds = sqlite3_column_double(row, 1) / qpc_frequency;
    bool went_back = sqlite3_column_int(row, 2);

    sqlite3_reset(row);
    return !went_back && seconds >= min_span_seconds ? ticks / seconds : 0;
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
