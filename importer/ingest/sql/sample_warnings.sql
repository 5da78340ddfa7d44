-- A sentence for each thing that a run's samples lack.
WITH files AS (SELECT * FROM v_nxp_sample_files WHERE run_id = ?1)
SELECT file_name || CASE WHEN truncated_tail THEN ' ends inside a record' ELSE ' has no end' END
    || ': its sampler was killed, or is still at work'
FROM files WHERE NOT complete
UNION ALL
SELECT printf('%s: %d bytes are damaged, and at least %d samples are lost', file_name,
    damaged_bytes, missed_samples)
FROM files WHERE damaged_bytes > 0 OR missed_samples > 0
UNION ALL
SELECT file_name || ': the sampler failed before the process ended'
FROM files WHERE end_reason = 'failed'
UNION ALL
SELECT printf('%s: no sample stands for %.3f s of its threads'' time', file_name, missed_seconds)
FROM files WHERE missed_seconds > 0
UNION ALL
SELECT file_name || ': there were too many threads, so the running ones got few samples'
FROM files WHERE starved
UNION ALL
SELECT DISTINCT m.lines_note || CASE WHEN m.image_status = 'found' THEN ', so it has no lines'
    ELSE ', so some of its code has no name and no lines' END
    || '; -symbols DIR gives another place to look'
FROM nxp_sample_file f
JOIN nxp_sample_module m ON m.file_id = f.id
WHERE f.run_id = ?1 AND (m.image_status <> 'found' OR m.lines_status IN ('mismatch', 'unreadable'));
