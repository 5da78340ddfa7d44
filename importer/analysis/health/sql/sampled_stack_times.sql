-- Every sampled stack of the run, after its parent, with the time of just that stack: running or
-- waiting, then queued or the profiler's, then the variance of their sum.
SELECT s.id, s.parent_id, s.code_id, ifnull(placed, 0), ifnull(loose, 0), ifnull(variance, 0)
FROM nxp_sample_stack s
LEFT JOIN (
    SELECT a.stack_id, total(1.0 * x.ticks * (x.state < 2) / f.qpc_frequency) AS placed,
        total(1.0 * x.ticks * (x.state >= 2) / f.qpc_frequency) AS loose,
        total(x.squared_ticks / f.qpc_frequency / f.qpc_frequency) AS variance
    FROM nxp_sample_file f
    JOIN nxp_sample_thread h ON h.file_id = f.id
    JOIN nxp_sample_frame_total x ON x.sample_thread_id = h.id
    JOIN nxp_sample_frame a ON a.id = x.frame_id
    WHERE f.run_id = :run
    GROUP BY a.stack_id) ON stack_id = s.id
WHERE s.run_id = :run
ORDER BY s.id;
