-- Each site's memory_kind, its top frame, and its figures in the order of heap_figure.
SELECT CASE kind WHEN 'pool' THEN 1 WHEN 'virtual' THEN 2 ELSE 0 END, frame_id, allocations, bytes,
    temporary, peak_bytes, leaked_bytes, leaked_blocks
FROM v_nxp_heap_sites
WHERE run_id = :run AND allocations > 0;
