-- The tables of allocations, which `nxprof record --heap` records. They are public interface, as
-- those of tables.sql are.

-- One trace in which allocations were recorded, even if there were none.
CREATE TABLE nxp_heap_trace (
    trace_id INTEGER PRIMARY KEY REFERENCES nxp_trace, -- The trace.
    has_losses INTEGER NOT NULL, -- 1 if a gap, damage or a cut may have hidden frees before a peak.
    peak_timestamp INTEGER, -- When its heap first had its largest size. NULL if it stayed empty.
    unmatched_frees INTEGER NOT NULL -- Frees of blocks from before the capture, or from Windows.
);

-- One stack's allocations and frees in a trace. v_nxp_heap_sites hides figures that can mislead.
CREATE TABLE nxp_heap_site (
    trace_id INTEGER NOT NULL REFERENCES nxp_trace, -- Its trace.
    kind TEXT NOT NULL, -- `heap`, `pool` for `nxp_allocated`, or `virtual` for `VirtualAlloc`.
    source_stack_id INTEGER NOT NULL, -- As in v_nxp_recorded_stacks. 0 if it was not stored.
    allocations INTEGER NOT NULL, -- With reallocations.
    bytes INTEGER NOT NULL, -- Their sizes.
    temporary INTEGER NOT NULL, -- Blocks that their thread freed before its next allocation.
    peak_bytes INTEGER NOT NULL, -- Not seen to be freed when its kind was largest.
    live_bytes INTEGER NOT NULL, -- Not seen to be freed by the end of the file.
    live_blocks INTEGER NOT NULL, -- The same in blocks.
    frees INTEGER NOT NULL, -- Blocks of the capture that it freed or reallocated.
    freed_bytes INTEGER NOT NULL, -- Their sizes.
    PRIMARY KEY (trace_id, kind, source_stack_id)
) WITHOUT ROWID;

-- The size of the heap in one stretch of at most 10 ms. It does not change between two of them.
CREATE TABLE nxp_heap_level (
    trace_id INTEGER NOT NULL REFERENCES nxp_trace, -- Its trace.
    timestamp INTEGER NOT NULL, -- When it began.
    end_timestamp INTEGER NOT NULL, -- When it ended.
    most_bytes INTEGER NOT NULL, -- The largest size in it.
    live_bytes INTEGER NOT NULL, -- The size at its end.
    PRIMARY KEY (trace_id, timestamp)
) WITHOUT ROWID;

-- Consecutive allocations of one thread from the heap. `-calls none` leaves these rows out.
CREATE TABLE nxp_heap_log (
    trace_id INTEGER NOT NULL REFERENCES nxp_trace, -- Its trace.
    thread_id INTEGER NOT NULL REFERENCES nxp_thread, -- Its thread.
    first_timestamp INTEGER NOT NULL, -- Of the first.
    last_timestamp INTEGER NOT NULL, -- Of the last.
    allocations INTEGER NOT NULL, -- How many.
    bytes INTEGER NOT NULL, -- Their sizes.
    entries BLOB NOT NULL -- Two varints for each: the ticks since the one before, and its size.
);
CREATE INDEX nxp_heap_log_by_thread ON nxp_heap_log (thread_id);
