# shellcheck shell=bash
need clang-22 lld-22 llvm-22-dev libclang-22-dev ccache make git autoconf automake libtool \
    clang-tools-19 rustc libstd-rust-dev-windows
fetch_source googletest
