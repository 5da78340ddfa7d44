# shellcheck shell=bash disable=SC2154

dev_install() {
    (($# == 1)) || misuse
    local prefix
    prefix=$(cd "$caller_dir" && realpath -m -- "$1")
    build
    quietly cmake --install build/linux --prefix "$prefix"
    runtime/selftest/build.sh "$prefix/bin/nxcc" "$prefix/lib/nxprof/selftest"
    say "installed: add $prefix/bin to PATH"
}
