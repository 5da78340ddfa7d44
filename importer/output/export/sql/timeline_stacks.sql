-- Each of one trace's stacks, with its parent and the procedure at its top.
SELECT stack_id, parent_id, stable_id_hex, name FROM v_nxp_stacks WHERE trace_id = :trace;
