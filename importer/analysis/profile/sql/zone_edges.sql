-- The calls that each function made from inside its zones.
WITH RECURSIVE inside (stack_id, trace_id, function_id, indirect) AS (
    SELECT z.id, z.trace_id, f.source_procedure_id, z.indirect
    FROM nxp_trace t
    CROSS JOIN nxp_stack z ON z.trace_id = t.id
    CROSS JOIN nxp_procedure zone USING (trace_id, source_procedure_id)
    CROSS JOIN nxp_stack f ON f.id = z.parent_id
    CROSS JOIN nxp_procedure p
        ON p.trace_id = f.trace_id AND p.source_procedure_id = f.source_procedure_id
    WHERE t.run_id = :run AND zone.flags & 4 AND NOT p.flags & 4
        AND EXISTS (SELECT 1 FROM nxp_procedure WHERE trace_id = t.id AND flags & 4)
    UNION ALL
    SELECT z.id, z.trace_id, i.function_id, i.indirect OR z.indirect
    FROM inside i
    CROSS JOIN nxp_stack z ON z.trace_id = i.trace_id AND z.parent_id = i.stack_id
    CROSS JOIN nxp_procedure zone
        ON zone.trace_id = z.trace_id AND zone.source_procedure_id = z.source_procedure_id
    WHERE zone.flags & 4
)
SELECT f.stable_id_hex, f.name, p.stable_id_hex, p.name, i.indirect OR s.indirect IS NOT 0,
    0, 0, 0, 0, sum(s.calls), 0, 0, 0
FROM inside i
CROSS JOIN v_nxp_stacks s ON s.trace_id = i.trace_id AND s.parent_id = i.stack_id
CROSS JOIN nxp_procedure p
    ON p.trace_id = s.trace_id AND p.source_procedure_id = s.source_procedure_id
CROSS JOIN nxp_procedure f ON f.trace_id = i.trace_id AND f.source_procedure_id = i.function_id
WHERE NOT p.flags & 4 AND s.calls > 0
GROUP BY 1, 2, 3, 4, 5;
