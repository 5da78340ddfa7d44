# shellcheck shell=bash
need llvm-19-tools clang-22 lld-22 llvm-22-dev libclang-22-dev
