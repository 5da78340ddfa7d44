/* Fills nxp_trace's columns on the process. */
#include "ingest/store/traces.h"

/* Windows reuses process ids, so the time of creation must agree too. */
#define SAME_PROCESS                                                                               \
    "(run_id, process_id, process_created) ="                                                      \
    " (SELECT run_id, process_id, process_created FROM nxp_trace WHERE id = ?1)"

void store_process(trace_store *store, const nxp_process_record *process)
{
    sql_value trace = SQL_INT(store->trace_id);

    store_run(store,
              "UPDATE nxp_trace SET process_created = nullif(?2, 0), capture = ?3,"
              " window_timestamp = nullif(?4, 0) WHERE id = ?1",
              SQL_VALUES(trace, SQL_NUMBER(process->created), SQL_INT(process->capture),
                         SQL_NUMBER(process->window_start)));
    store_run(store,
              "UPDATE nxp_trace SET (ending, exit_code) = (SELECT ending, exit_code FROM nxp_trace"
              " WHERE ending IS NOT NULL AND " SAME_PROCESS ") WHERE id = ?1 AND ending IS NULL",
              SQL_VALUES(trace));
}

void store_ending(trace_store *store, const nxp_ending_record *ending)
{
    static const char *const kinds[] = {
        [0] = "unknown",
        [NXP_ENDING_EXIT] = "exit",
        [NXP_ENDING_EXCEPTION] = "exception",
        [NXP_ENDING_ABORT] = "abort",
        [NXP_ENDING_TERMINATED] = "terminated",
        [NXP_ENDING_INTERRUPT] = "interrupt",
        [NXP_ENDING_RECOVERED] = "exit",
    };

    /* The first crash stays, and nothing turns into a plain exit: a handler may exit afterwards.
     * Only the runtime can tell that the program had left its abort by then. */
    store_run(
        store,
        "UPDATE nxp_trace SET exit_code = ifnull(?3, exit_code), ending = CASE"
        " WHEN ending = 'abort' AND ?4 THEN ?2"
        " WHEN ending IN ('exception', 'abort') THEN ending"
        " WHEN ?2 IN ('exception', 'abort') OR ending IS NULL OR ending = 'exit' THEN ?2"
        " ELSE ending END WHERE id = ?1 OR id IN (SELECT id FROM nxp_trace WHERE " SAME_PROCESS ")",
        SQL_VALUES(SQL_INT(store->trace_id), SQL_NAME(kinds, ending->kind),
                   ending->has_exit_code ? SQL_INT(ending->exit_code) : SQL_NULL,
                   SQL_INT(ending->kind == NXP_ENDING_RECOVERED)));
}
