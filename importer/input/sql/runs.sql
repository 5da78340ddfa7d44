-- The runs, newest first, and how well each matches :wanted. With none wanted, all match alike.
SELECT id, name,
    CASE
        WHEN :run THEN id = :run
        WHEN :wanted IS NULL THEN 1
        WHEN name = :wanted THEN 3
        WHEN CAST(id AS TEXT) = :wanted THEN 2
        WHEN name = :full_path THEN 1
        ELSE 0
    END
FROM nxp_run
ORDER BY id DESC;
