/* Hands events with a payload (see nxp_payload.h) to the readers that payload_readers.c lists.
 *
 * Events come in order for each thread, but not across threads. */
#ifndef REPLAY_PAYLOADS_H
#define REPLAY_PAYLOADS_H

#include "ingest/replay/replay.h"

typedef struct {
    uint32_t kind, key; /* from the file: compare the whole kind before reading the fields */
    const uint64_t *fields;
    uint64_t time;
    replay_thread *thread;
    const stack_node *node; /* the timed frames that are open */
    bool is_new;            /* false if an overlapping snapshot already imported this event */
} payload_event;

/* Any of the functions can be NULL. */
typedef struct {
    unsigned first, last; /* the numbers of the kinds that it takes */
    /* Returns `self`, which is otherwise the replay. `saved` is NULL at the start of a trace, and
     * else what `save` last wrote. Set its `failed` to refuse it. */
    void *(*open)(trace_replay *replay, byte_cursor *saved);
    void (*event)(void *self, const payload_event *event);
    /* Every reader sees every definition. A writer that was killed can repeat one. */
    void (*define)(void *self, uint32_t kind, uint32_t key, byte_cursor bytes);
    void (*settle)(void *self, uint64_t time); /* see nxp_settled_record */
    /* Events were lost: those of `thread`, or of any if that is NULL. */
    void (*lose)(void *self, replay_thread *thread);
    /* Before each commit: writes its rows, and appends what they do not hold to `state`. `at_end`
     * says that the file has no more for now. */
    void (*save)(void *self, byte_buffer *state, bool at_end);
    void (*close)(void *self);
} payload_reader;

/* Ends with NULL. */
extern const payload_reader *const payload_readers[];

/* Returns false if `saved`, which can be NULL, is damaged. */
bool payloads_open(trace_replay *replay, byte_cursor *saved);
void payloads_event(trace_replay *replay, const payload_event *event);
void payloads_define(trace_replay *replay, const trace_record *record);
void payloads_settle(trace_replay *replay, uint64_t time);
void payloads_lose(trace_replay *replay, replay_thread *thread);
void payloads_save(trace_replay *replay, byte_buffer *state, bool at_end);
void payloads_close(trace_replay *replay);

#endif
