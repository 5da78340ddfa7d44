-- The oddities that the importer met.
SELECT i.issue_kind AS "text:Kind", sum(i.occurrences) AS "count:Times"
FROM nxp_issue_total i
JOIN nxp_trace t ON t.id = i.trace_id
WHERE t.run_id = :run
GROUP BY i.issue_kind
ORDER BY 2 DESC;
