-- A manifest. The columns of its last four tables are those of nxp_sample_module and the others.
PRAGMA user_version = 1;
CREATE TABLE recording (id INTEGER NOT NULL, program TEXT NOT NULL, started_ms INTEGER NOT NULL);
CREATE TABLE module (build_id_hex, name, found_path, lines_status, lines_note,
    PRIMARY KEY (build_id_hex, name));
CREATE TABLE symbol (id INTEGER PRIMARY KEY, rva, name, linkage_name, stable_id_hex, unit_name,
    source_file, source_line);
CREATE TABLE address (build_id_hex, rva, symbol_id, is_part, source_file, source_line, inlined_name,
    outer_file, outer_line, PRIMARY KEY (build_id_hex, rva)) WITHOUT ROWID;
CREATE TABLE source (build_id_hex, source_file, digest_hex, is_checksum);
