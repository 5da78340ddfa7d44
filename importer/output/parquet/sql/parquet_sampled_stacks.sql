-- The code, and then the table's own columns. The ids are negated, to keep clear of traced stacks.
SELECT code_id, -stack_id, -parent_id, depth, NULL, NULL, NULL, ifnull(sum(samples), 0),
    total(running_seconds), total(waiting_seconds), 0
FROM (
    SELECT s.code_id, s.id AS stack_id, s.parent_id, s.depth, x.samples, x.running_seconds,
        x.waiting_seconds
    FROM nxp_sample_stack s
    LEFT JOIN nxp_sample_stack_total x ON x.stack_id = s.id
    WHERE s.run_id = :run)
GROUP BY stack_id;
