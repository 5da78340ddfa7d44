# shellcheck shell=bash
fetch_conda tools/duckdb duckdb-cli=1.5
if [[ -n ${NXPROF_TEST_MATRIX:-} ]]; then
    need default-jre-headless
    fetch_conda tools/spark --no-deps python=3.11 pyspark=4.1
fi
