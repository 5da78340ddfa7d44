/* Fills nxp_import_issue and nxp_issue_total. */
#include "ingest/store/issues.h"

#include "support/buffer.h"

/* A healthy program can abandon frames all day, so those get few rows. */
enum { MANY_ROWS = 10000, FEW_ROWS = 100 };

const issue_description issue_descriptions[ISSUE_KIND_COUNT] = {
    [ISSUE_UNMATCHED] = {"unmatched_terminal", "return has no entry, and is in no total",
                         "returns have no entry, and are in no total", MANY_ROWS},
    [ISSUE_DISCONTINUITY] = {"trace_discontinuity", "run of blocks is missing from a thread",
                             "runs of blocks are missing from their threads", MANY_ROWS},
    [ISSUE_DAMAGED_BLOCK] = {"damaged_block", "damaged block was skipped",
                             "damaged blocks were skipped", MANY_ROWS},
    [ISSUE_DAMAGED_TAIL] = {"damaged_tail", "stretch at the end is damaged, and was not read",
                            "stretches at the end are damaged, and were not read", MANY_ROWS},
    [ISSUE_MALFORMED] = {"malformed_record", "record makes no sense, and was not read to its end",
                         "records make no sense, and were not read to their end", MANY_ROWS},
    [ISSUE_ABANDONED] = {"abandoned_frame",
                         "call was left at an unknown time, and is counted without a duration",
                         "calls were left at an unknown time, and are counted without a duration",
                         FEW_ROWS},
    [ISSUE_CLOCK_BACKWARD] = {"clock_backward", "step back of the clock was charged to no call",
                              "steps back of the clock were charged to no call", MANY_ROWS},
    [ISSUE_INVALID_DURATION] = {"invalid_duration",
                                "call has a negative duration, and is counted without one",
                                "calls have a negative duration, and are counted without one",
                                MANY_ROWS},
    [ISSUE_UNDEFINED_PROCEDURE] = {"undefined_procedure", "procedure was used without a definition",
                                   "procedures were used without a definition", MANY_ROWS},
    [ISSUE_UNDEFINED_THREAD] = {"undefined_thread", "thread was used without a definition",
                                "threads were used without a definition", MANY_ROWS},
    [ISSUE_DUPLICATE] = {"duplicate_definition", "repeated definition was ignored",
                         "repeated definitions were ignored", MANY_ROWS},
    [ISSUE_TRAILING_DATA] = {"trailing_data", "stretch of data after the trace's end was ignored",
                             "stretches of data after the trace's end were ignored", MANY_ROWS},
    [ISSUE_DETOURED] = {"detoured_procedure",
                        "procedure was patched by other code, so its calls may be missing",
                        "procedures were patched by other code, so their calls may be missing",
                        MANY_ROWS},
    [ISSUE_STACK_SWITCH] =
        {"stack_switch", "thread switched stacks by hand, so its callers and times may be wrong",
         "threads switched stacks by hand, so their callers and times may be wrong", MANY_ROWS},
    [ISSUE_EARLY_CALLS] = {"early_calls",
                           "module was called before its start-up, and those calls are missing",
                           "modules were called before their start-up, and those calls are missing",
                           MANY_ROWS},
    [ISSUE_UNKNOWN_NOTICE] = {"unknown_notice", "warning from a later runtime was not understood",
                              "warnings from a later runtime were not understood", FEW_ROWS},
};

uint64_t issues_stored(trace_store *store, issue_kind kind)
{
    return (uint64_t)store_integer(
        store, "SELECT occurrences FROM nxp_issue_total WHERE trace_id = ? AND issue_kind = ?",
        SQL_VALUES(SQL_INT(store->trace_id), SQL_TEXT(issue_descriptions[kind].name)));
}

void issues_open(issue_log *log, trace_store *store)
{
    sql_value trace = SQL_INT(store->trace_id);
    sql_value tail = SQL_TEXT(issue_descriptions[ISSUE_DAMAGED_TAIL].name);

    log->store = store;
    if (store_run(store, "DELETE FROM nxp_issue_total WHERE trace_id = ? AND issue_kind = ?",
                  SQL_VALUES(trace, tail)))
        store_run(store, "DELETE FROM nxp_import_issue WHERE trace_id = ? AND issue_kind = ?",
                  SQL_VALUES(trace, tail));
    for (issue_kind kind = 0; kind < ISSUE_KIND_COUNT; kind++)
        log->counts[kind] = issues_stored(store, kind);
}

void issues_add(issue_log *log, issue_kind kind, issue_place place, const char *format, ...)
{
    byte_buffer details = {0};

    if (log->counts[kind]++ >= issue_descriptions[kind].max_rows)
        return;
    BUFFER_FORMAT(&details, format);
    store_run(log->store,
              "INSERT INTO nxp_import_issue (trace_id, source_thread_id, sequence, event_index,"
              " issue_kind, details) VALUES (?, ?, ?, ?, ?, ?)",
              SQL_VALUES(SQL_INT(log->store->trace_id), SQL_INT(place.source_thread_id),
                         SQL_INT(place.sequence), SQL_INT(place.event_index),
                         SQL_TEXT(issue_descriptions[kind].name), SQL_TEXT(buffer_text(&details))));
    buffer_free(&details);
}

void issues_save(issue_log *log)
{
    for (issue_kind kind = 0; kind < ISSUE_KIND_COUNT; kind++)
        if (log->counts[kind])
            store_run(log->store, "INSERT OR REPLACE INTO nxp_issue_total VALUES (?, ?, ?)",
                      SQL_VALUES(SQL_INT(log->store->trace_id),
                                 SQL_TEXT(issue_descriptions[kind].name),
                                 SQL_NUMBER(log->counts[kind])));
}
