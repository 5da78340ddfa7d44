# shellcheck shell=bash
need clang-22 lld-22 llvm-22-dev libclang-22-dev ccache make git autoconf automake libtool \
    rustc libstd-rust-dev-windows
fetch_source googletest
fetch_conda tools/dotnet dotnet-sdk=8
