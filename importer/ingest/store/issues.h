/* Records the oddities of one trace. All are counted, and the first of each kind get a row. */
#ifndef STORE_ISSUES_H
#define STORE_ISSUES_H

#include "ingest/store/store.h"

typedef enum {
    ISSUE_UNMATCHED,
    ISSUE_DISCONTINUITY,
    ISSUE_DAMAGED_BLOCK,
    ISSUE_DAMAGED_TAIL, /* taken back when the import continues, since the file may have grown */
    ISSUE_MALFORMED,
    ISSUE_ABANDONED,
    ISSUE_CLOCK_BACKWARD,
    ISSUE_INVALID_DURATION,
    ISSUE_UNDEFINED_PROCEDURE,
    ISSUE_UNDEFINED_THREAD,
    ISSUE_DUPLICATE,
    ISSUE_TRAILING_DATA,
    ISSUE_DETOURED,
    ISSUE_STACK_SWITCH,
    ISSUE_EARLY_CALLS,
    ISSUE_UNKNOWN_NOTICE,
    ISSUE_KIND_COUNT
} issue_kind;

typedef struct {
    const char *name;
    const char *one, *many; /* what to say after a count of them */
    uint64_t max_rows;
} issue_description;

extern const issue_description issue_descriptions[ISSUE_KIND_COUNT];

typedef struct {
    uint32_t source_thread_id;
    int64_t sequence, event_index;
} issue_place;

#define ISSUE_NOWHERE ((issue_place){0, -1, -1})

typedef struct {
    trace_store *store;
    uint64_t counts[ISSUE_KIND_COUNT];
} issue_log;

/* Takes up the counts that an earlier import of the store's trace left. */
void issues_open(issue_log *log, trace_store *store);
void issues_add(issue_log *log, issue_kind kind, issue_place place, const char *format, ...)
    PRINTF_LIKE(4, 5);
void issues_save(issue_log *log);

/* The saved count for the store's trace. */
uint64_t issues_stored(trace_store *store, issue_kind kind);

#endif
