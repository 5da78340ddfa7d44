# shellcheck shell=bash disable=SC2154
need clang-22 lld-22 llvm-22-dev ccache make git autoconf automake libtool rustc \
    libstd-rust-dev-windows
fetch_source googletest

# Unpacks conda-forge's packages into build/tools/NAME. Debian has neither of these two.
fetch_microsoft_tool() {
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
fetch_microsoft_tool vcruntime --platform win-64 --no-deps vc14_runtime=14.44
fetch_microsoft_tool dotnet dotnet-sdk=8
