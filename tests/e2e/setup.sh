# shellcheck shell=bash
need clang-22 lld-22 llvm-22-dev doctest-dev make tcl
fetch_source lua5.4
fetch_source sqlite3
fetch_source doctest
fetch_conda tools/vcruntime --platform win-64 --no-deps vc14_runtime=14.44
