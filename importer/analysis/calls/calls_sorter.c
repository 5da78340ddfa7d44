/* Once the calls outgrow memory, SQLite does the sorting, and spills to the temporary folder. */
#include "analysis/calls/calls_source.h"

#include <string.h>

enum { MOST_HELD = 1 << 18 };

static bool open_sorter(call_sorter *sorter)
{
    return sqlite3_open_v2("", &sorter->database,
                           SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
                           NULL) == SQLITE_OK &&
           sqlite3_exec(sorter->database,
                        "PRAGMA journal_mode = OFF; BEGIN;"
                        "CREATE TABLE calls (id, marks, end_ns, a, b, c, d, e, f, g, h, i, j, k,"
                        " depth, fiber, start, l)",
                        NULL, NULL, NULL) == SQLITE_OK &&
           sqlite3_prepare_v2(sorter->database,
                              "INSERT INTO calls VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)", -1,
                              &sorter->insert, NULL) == SQLITE_OK &&
           sqlite3_prepare_v2(sorter->database, "SELECT * FROM calls ORDER BY fiber, start, rowid",
                              -1, &sorter->sorted, NULL) == SQLITE_OK;
}

static bool insert(call_sorter *sorter, const unsorted_call *call)
{
    sqlite3_reset(sorter->insert);
    sqlite3_bind_int64(sorter->insert, 1, call->id);
    sqlite3_bind_int64(sorter->insert, 2, call->flags);
    sqlite3_bind_int64(sorter->insert, 3, call->end_ns);
    for (int i = 0; i < CALL_COLUMNS; i++)
        sqlite3_bind_int64(sorter->insert, 4 + i, ((const int64_t *)&call->row)[i]);
    return sqlite3_step(sorter->insert) == SQLITE_DONE;
}

static bool spill(call_sorter *sorter)
{
    bool ok = open_sorter(sorter);

    for (size_t i = 0; ok && i < sorter->held.count; i++)
        ok = insert(sorter, &sorter->held.items[i]);
    ARRAY_FREE(&sorter->held);
    return ok;
}

bool sorter_add(call_sorter *sorter, const run_call *call)
{
    const unsorted_call added = {call->id, call->end_ns, call->flags, *call->row};

    if (!sorter->database)
        *ARRAY_PUSH(&sorter->held) = added;
    if (sorter->database ? insert(sorter, &added) : sorter->held.count < MOST_HELD || spill(sorter))
        return true;
    query_fail(sorter->database, sqlite3_errcode(sorter->database));
    return false;
}

static inline bool is_before(const sort_key *a, const sort_key *b)
{
    return a->fiber != b->fiber ? a->fiber < b->fiber : a->start_time < b->start_time;
}

/* A stable merge sort. Only a caller stands out of order, after its callees, so each merge moves
 * little but the few that span its two halves. qsort took a sixth of a short timeline's time. */
static void sort_keys(sort_key *keys, size_t count, sort_key *spare)
{
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t first = 0; first + width < count; first += 2 * width) {
            size_t left = first + width, right = count - left < width ? count - left : width;

            while (right > 0 && !is_before(&keys[left + right - 1], &keys[left - 1]))
                right--;
            memcpy(spare, &keys[left], right * sizeof *spare);
            for (size_t end = left + right; right > 0;)
                keys[--end] = left > first && is_before(&spare[right - 1], &keys[left - 1])
                                  ? keys[--left]
                                  : spare[--right];
        }
    }
}

static bool next_held(call_sorter *sorter, run_call *call, call_row *row)
{
    const unsorted_call *held = sorter->held.items;

    if (sorter->given == sorter->held.count)
        return false;
    if (sorter->given == 0) {
        for (size_t i = 0; i < sorter->held.count; i++)
            *ARRAY_PUSH(&sorter->order) = (sort_key){held[i].row.fiber, held[i].row.start_time, i};

        sort_key *spare = memory_alloc(sorter->order.count, sizeof *spare);

        sort_keys(sorter->order.items, sorter->order.count, spare);
        free(spare);
    }
    held += sorter->order.items[sorter->given++].index;
    call->id = held->id;
    call->flags = held->flags;
    call->end_ns = held->end_ns;
    *row = held->row;
    return true;
}

bool sorter_next(call_sorter *sorter, run_call *call, call_row *row)
{
    if (!sorter->database)
        return next_held(sorter, call, row);

    int status = sqlite3_step(sorter->sorted);

    if (status != SQLITE_ROW && status != SQLITE_DONE)
        query_fail(sorter->database, status);
    if (status != SQLITE_ROW)
        return false;
    call->id = sqlite3_column_int64(sorter->sorted, 0);
    call->flags = (unsigned)sqlite3_column_int(sorter->sorted, 1);
    call->end_ns = sqlite3_column_int64(sorter->sorted, 2);
    call_row_read(row, sorter->sorted, 3);
    return true;
}

void sorter_free(call_sorter *sorter)
{
    ARRAY_FREE(&sorter->held);
    ARRAY_FREE(&sorter->order);
    sqlite3_finalize(sorter->insert);
    sqlite3_finalize(sorter->sorted);
    sqlite3_close(sorter->database);
    *sorter = (call_sorter){0};
}
