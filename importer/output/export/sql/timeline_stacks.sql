-- Each of one trace's stacks, with its parent.
SELECT id, parent_id FROM nxp_stack WHERE trace_id = :trace;
