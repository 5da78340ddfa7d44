-- The views of allocations. They are public interface, as those of views.sql are.

-- One trace in which allocations were recorded, and which of its figures are known.
CREATE VIEW v_nxp_heap_traces (
    run_id, -- The run.
    run_name, -- Its name.
    trace_id, -- The trace.
    repetition, -- Which run of `record --repeat`, from 1.
    has_peak, -- 0 if events were lost: a lost free makes the heap look larger.
    has_leaks, -- 0 too if it is a snapshot, is cut, or ends in a crash or an interrupt.
    peak_seconds, -- When its heap was largest, counted from the earliest time in the trace.
    unmatched_frees -- Frees of blocks from before the capture, or from Windows.
) AS
SELECT r.id, r.name, t.id, t.repetition, NOT h.has_losses AND t.total_lost_events = 0,
    NOT h.has_losses AND t.total_lost_events = 0 AND t.complete AND (t.end_reason IS 'stop'
        OR t.end_reason IN ('exit', 'unload') AND ifnull(t.ending, 'exit') = 'exit'),
    CASE WHEN NOT h.has_losses THEN
        1.0 * (h.peak_timestamp - t.first_timestamp) / t.clock_frequency END,
    h.unmatched_frees
FROM nxp_heap_trace h
JOIN nxp_trace t ON t.id = h.trace_id
JOIN nxp_run r ON r.id = t.run_id;

-- The allocations and frees of one kind from one stack in one trace.
CREATE VIEW v_nxp_heap_sites (
    run_id, -- The run.
    run_name, -- Its name.
    trace_id, -- The trace.
    kind, -- `heap`, `pool` for `nxp_allocated`, or `virtual` for `VirtualAlloc`. Never add them up.
    name, -- The innermost instrumented procedure. NULL without one, as are the next four.
    stable_id_hex, -- The same in every build.
    code_id, -- Its row of nxp_sample_code.
    source_file, -- Where it made the call. NULL without debug information.
    source_line, -- The line there.
    allocations, -- With reallocations.
    bytes, -- The sizes that were asked for.
    temporary, -- Blocks that their own thread freed before its next allocation.
    peak_bytes, -- Live when this kind was largest in the process. NULL unless has_peak.
    leaked_bytes, -- Live when the capture ended. NULL unless has_leaks.
    leaked_blocks, -- The same in blocks.
    frees, -- Blocks of the capture that this stack freed or reallocated, whichever allocated them.
    freed_bytes, -- Their sizes.
    frame_id, -- Its innermost row of nxp_sample_frame. NULL if the stack was not stored.
    stack_id -- Its row of nxp_sample_stack.
) AS
SELECT t.run_id, t.run_name, t.trace_id, x.kind, s.name, s.stable_id_hex, s.code_id, s.source_file,
    s.source_line, x.allocations, x.bytes, x.temporary, CASE WHEN t.has_peak THEN x.peak_bytes END,
    CASE WHEN t.has_leaks THEN x.live_bytes END, CASE WHEN t.has_leaks THEN x.live_blocks END,
    x.frees, x.freed_bytes, s.frame_id, s.stack_id
FROM v_nxp_heap_traces t
JOIN nxp_heap_site x ON x.trace_id = t.trace_id
LEFT JOIN v_nxp_recorded_stacks s
    ON s.trace_id = x.trace_id AND s.source_stack_id = x.source_stack_id;

-- One procedure's allocations and frees in the heap in one run, summed over its traces.
CREATE VIEW v_nxp_heap (
    run_id, -- The run.
    run_name, -- Its name.
    name, -- The innermost instrumented procedure on the stack. NULL for stacks that have none.
    allocations, -- With reallocations.
    bytes, -- The sizes that were asked for.
    temporary, -- Blocks that their own thread freed before its next allocation.
    peak_bytes, -- Live when the process's heap was largest. NULL if a trace lost events.
    leaked_bytes, -- Live when the capture ended. NULL if a trace is partial.
    inclusive_allocations, -- With those of its callees. Recursion counts once.
    inclusive_bytes, -- Likewise.
    frees, -- Blocks of the capture that it freed or reallocated, whoever allocated them.
    freed_bytes, -- Their sizes.
    inclusive_frees, -- With those of its callees. Recursion counts once.
    inclusive_freed_bytes, -- Likewise.
    stable_id_hex, -- The same in every build.
    source_file, -- The source file.
    source_line -- The line of its definition.
) AS
WITH RECURSIVE stacks AS (
    SELECT run_id, code_id, stack_id, sum(allocations) AS allocations, sum(bytes) AS bytes,
        sum(temporary) AS temporary, sum(peak_bytes) AS peak_bytes,
        sum(leaked_bytes) AS leaked_bytes, sum(frees) AS frees, sum(freed_bytes) AS freed_bytes
    FROM v_nxp_heap_sites
    WHERE kind = 'heap'
    GROUP BY run_id, code_id, stack_id
), climbed (run_id, stack_id, allocations, bytes, frees, freed_bytes, next_id, code_id) AS (
    SELECT run_id, stack_id, allocations, bytes, frees, freed_bytes, stack_id, code_id FROM stacks
    UNION ALL
    SELECT c.run_id, c.stack_id, c.allocations, c.bytes, c.frees, c.freed_bytes, s.parent_id,
        s.code_id
    FROM climbed c JOIN nxp_sample_stack s ON s.id = c.next_id
), parts AS (
    SELECT run_id, code_id, allocations, bytes, temporary, peak_bytes, leaked_bytes, frees,
        freed_bytes, 0 AS inclusive_allocations, 0 AS inclusive_bytes, 0 AS inclusive_frees,
        0 AS inclusive_freed_bytes
    FROM stacks
    UNION ALL
    SELECT run_id, code_id, 0, 0, 0, 0, 0, 0, 0, allocations, bytes, frees, freed_bytes
    FROM (SELECT DISTINCT run_id, stack_id, allocations, bytes, frees, freed_bytes, code_id
        FROM climbed)
), known AS (
    SELECT run_id, run_name, min(has_peak) AS has_peak, min(has_leaks) AS has_leaks
    FROM v_nxp_heap_traces
    GROUP BY run_id
)
SELECT k.run_id, k.run_name, c.name, sum(p.allocations), sum(p.bytes), sum(p.temporary),
    CASE WHEN k.has_peak THEN sum(p.peak_bytes) END,
    CASE WHEN k.has_leaks THEN sum(p.leaked_bytes) END, sum(p.inclusive_allocations),
    sum(p.inclusive_bytes), sum(p.frees), sum(p.freed_bytes), sum(p.inclusive_frees),
    sum(p.inclusive_freed_bytes), c.stable_id_hex, c.source_file, c.source_line
FROM parts p
JOIN known k ON k.run_id = p.run_id
LEFT JOIN nxp_sample_code c ON c.id = p.code_id
WHERE p.code_id IS NULL OR c.stable_id_hex IS NOT NULL
GROUP BY k.run_id, p.code_id;

-- The size of one trace's heap over time. It does not change between two rows.
CREATE VIEW v_nxp_heap_levels (
    run_id, -- The run.
    run_name, -- Its name.
    trace_id, -- The trace. One that lost events has no rows.
    start_seconds, -- Counted from the earliest time in the trace.
    seconds, -- For how long: at most 0.01.
    most_bytes, -- The largest size in that time.
    live_bytes -- The size at its end.
) AS
SELECT h.run_id, h.run_name, t.id, 1.0 * (l.timestamp - t.first_timestamp) / t.clock_frequency,
    1.0 * (l.end_timestamp - l.timestamp) / t.clock_frequency, l.most_bytes, l.live_bytes
FROM v_nxp_heap_traces h
JOIN nxp_trace t ON t.id = h.trace_id
JOIN nxp_heap_level l ON l.trace_id = t.id
WHERE h.has_peak;
