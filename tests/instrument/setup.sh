# shellcheck shell=bash
need g++-mingw-w64-x86-64-posix fp-compiler fpc-source-3.2.2
