# shellcheck shell=bash
need clang-22 lld-22 llvm-22-dev doctest-dev make tcl
fetch_source lua5.4
fetch_source sqlite3
fetch_source doctest
