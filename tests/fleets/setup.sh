# shellcheck shell=bash disable=SC2154

# Puts a reader of Parquet in build/tools/NAME. Debian has neither.
fetch_parquet_reader() {
    local place=$root/build/tools/$1
    [[ ! -f $place/ready ]] || return 0
    if ! command -v micromamba >/dev/null; then
        say "there is no micromamba to fetch ${*: -1}, so the tests that need it are SKIPPED"
        return 0
    fi
    say "fetching ${*: -1}"
    rm -rf "$place"
    quietly micromamba create -y --no-rc -r "$root/build/sources/.mamba" -p "$place" \
        --override-channels -c conda-forge "${@:2}"
    touch "$place/ready"
}

fetch_parquet_reader duckdb duckdb-cli=1.5
if [[ -n ${NXPROF_TEST_MATRIX:-} ]]; then
    need default-jre-headless
    fetch_parquet_reader spark --no-deps python=3.11 pyspark=4.1
fi
