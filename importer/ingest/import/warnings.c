/* Reads a trace's health back from the database, so that it covers earlier imports of it too. */
#include "ingest/import/warnings.h"

#include "ingest/store/issues.h"

#include <inttypes.h>

typedef struct {
    bool complete, truncated, midway, crashed;
    int64_t lost_events, open_frames;
} trace_health;

static trace_health read_health(trace_store *store)
{
    trace_health health = {.complete = true};
    sqlite3_stmt *row =
        store_query(store,
                    "SELECT complete, truncated_tail, start_reason = 'midway' OR mode = 'flight',"
                    " end_reason = 'crash' OR ending IN ('exception', 'abort'), total_lost_events,"
                    " (SELECT count(*) FROM nxp_open_frame WHERE trace_id = ?1)"
                    " FROM nxp_trace WHERE id = ?1",
                    SQL_VALUES(SQL_INT(store->trace_id)));

    if (row)
        health = (trace_health){sqlite3_column_int(row, 0),   sqlite3_column_int(row, 1),
                                sqlite3_column_int(row, 2),   sqlite3_column_int(row, 3),
                                sqlite3_column_int64(row, 4), sqlite3_column_int64(row, 5)};
    sqlite3_reset(row);
    return health;
}

static void print_details(trace_store *store, const char *name, const char *kind)
{
    sqlite3_stmt *row = store_query(
        store,
        "SELECT details FROM nxp_import_issue WHERE trace_id = ? AND issue_kind = ? LIMIT 10",
        SQL_VALUES(SQL_INT(store->trace_id), SQL_TEXT(kind)));

    for (bool more = row; more; more = store_next(store, row))
        note_print("%s: %s", name, (const char *)sqlite3_column_text(row, 0));
}

static void print_issues(trace_store *store, const char *name, const trace_health *health)
{
    for (issue_kind kind = 0; kind < ISSUE_KIND_COUNT; kind++) {
        const issue_description *issue = &issue_descriptions[kind];
        uint64_t count = issues_stored(store, kind);
        const char *text = count == 1 ? issue->one : issue->many;

        if (count > 0 && kind == ISSUE_UNMATCHED && health->midway)
            note_print("%s: %" PRIu64 " %s, as expected when a capture begins midway (%s)", name,
                       count, text, issue->name);
        else if (count > 0)
            warning_print("%s: %" PRIu64 " %s (%s)", name, count, text, issue->name);
        if (count > 0 && (kind == ISSUE_DETOURED || kind == ISSUE_STACK_SWITCH))
            print_details(store, name, issue->name);
    }
}

void warnings_print(trace_store *store, const char *name)
{
    trace_health health = read_health(store);

    if (!health.complete)
        warning_print("%s is incomplete: it %s, so its last calls may be missing", name,
                      health.truncated ? "is cut off inside a record" : "has no end record");
    if (health.crashed)
        warning_print("%s ends in a crash: see nxp_exception and v_nxp_open_frames", name);
    if (health.lost_events > 0)
        warning_print("%s lost %" PRId64 " event%s, so its totals are incomplete (nxp_trace_gap)",
                      name, health.lost_events, health.lost_events == 1 ? "" : "s");
    print_issues(store, name, &health);
    if (health.open_frames > 0)
        note_print("%s: %" PRId64 " %s in no total (v_nxp_open_frames)", name, health.open_frames,
                   health.open_frames == 1 ? "call was not seen to end, and is"
                                           : "calls were not seen to end, and are");
}
