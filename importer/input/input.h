/* A command's INPUT: one run of a database, or traces imported into the cache.
 *
 *     input_request request = {0};
 *     const option_spec options[] = {INPUT_OPTIONS(&request), {0}};
 *     ...
 *     request.path = operands.items[0];
 *     ok = input_open(&request, &input, error) && ...;
 *     input_close(&input); */
#ifndef INPUT_INPUT_H
#define INPUT_INPUT_H

#include "input/kept.h"

#include <sqlite3.h>
#include <stddef.h>
#include <stdint.h>

/* The strings are borrowed, and must outlive the input. Only `path` is needed. */
typedef struct {
    const char *path;
    const char *run;       /* a name or an id; NULL for the latest */
    int64_t run_id;        /* if not 0, picks the run whatever the others are named */
    const char *thread;    /* an id, or a glob for names; NULL for all threads */
    const char *from, *to; /* a window of time on the run's axis, as typed; NULL for no bound */
    bool all_runs;         /* the command is not about the picked run alone */
    bool needs_calls;      /* where there is no cache, import single calls too */
} input_request;

/* The folders of --symbols. Like a debugger's symbol path, they serve all of a command's inputs. */
extern string_list input_symbol_folders;

#define INPUT_SYMBOLS_OPTION                                                                       \
    {"symbols", "DIR", "look here too for images and debug files", .list = &input_symbol_folders}
/* What every command that has an INPUT takes. */
#define INPUT_OPTIONS(request)                                                                     \
    {"run", "NAME", "the run in a database, by name or id (default: the latest)",                  \
     .text = &(request)->run},                                                                     \
        INPUT_SYMBOLS_OPTION
#define INPUT_THREAD_OPTION(request)                                                               \
    {"thread", "ID|GLOB", "only the threads with this id or name", .text = &(request)->thread}
#define INPUT_WINDOW_OPTIONS(request)                                                              \
    {"from", "TIME", "only what happened after this, such as 1.5s", .text = &(request)->from},     \
    {                                                                                              \
        "to", "TIME", "only what happened before this", .text = &(request)->to                     \
    }

/* Starts as {0}. */
typedef struct {
    sqlite3 *database;
    int64_t run_id;
    char *run_name;
    size_t runs; /* in the database */
    const char *path, *thread;
    bool windowed;             /* the views and the cursor cover just this: */
    int64_t from_ns, to_ns;    /* LATEST_NS for no end */
    int64_t timeless_calls;    /* which the window leaves out */
    bool stalls_unplaced;      /* self times at its edges may be too long */
    uint64_t unreadable_files; /* in a directory; the rest were imported */
    /* A program was recorded there more than once. A folder then gives its latest recording, and a
     * database's run their sum. */
    bool has_repeated_recordings;
    bool has_uneven_recordings; /* with different numbers of repetitions */
} run_input;

bool input_open(const input_request *request, run_input *input, error_info *error);
/* Safe after a failure, and on {0}. */
void input_close(run_input *input);

/* For the end of a command: fails if any of its inputs had files that could not be read. */
bool input_check_all_read(error_info *error);

#endif
