# shellcheck shell=bash disable=SC2154

# Puts the source of LLVM's demangler in build/sources/llvm-demangle. Debian has no Win64 build of
# it. This uses the list of sources that fetch_source made, and unpacks only two folders.
fetch_demangler_source() {
    local place=$root/build/sources/llvm-demangle state=$root/build/sources/.apt work
    [[ ! -d $place ]] || return 0
    say "fetching the source of LLVM's demangler"
    work=$(mktemp -d "$state/unpack.XXXXXX")
    (
        cd "$work" || exit
        quietly apt-get source --download-only llvm-toolchain-19 -o Dir::Etc::SourceParts=- \
            -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::State::Lists=$state/lists" \
            -o "Dir::Cache=$state/cache" -o "APT::Sandbox::User=$(id -un)"
        tar -xf llvm-toolchain-19_*.orig.tar.xz --strip-components=1 --wildcards \
            '*/llvm/lib/Demangle' '*/llvm/include/llvm/Demangle'
    )
    mv "$work/llvm" "$place"
    rm -r "$work"
}

# Prints a Debian package's licence terms. Slim systems do not keep them, so they may be fetched.
print_copyright() {
    local package=$1 file=usr/share/doc/$1/copyright work=$root/build/sources/.notices/$1
    if [[ -f /$file ]]; then
        cat "/$file"
        return
    fi
    if [[ ! -f $work/$file ]]; then
        mkdir -p "$work"
        (cd "$work" && quietly apt-get download "$package" && dpkg-deb -x ./*.deb .)
    fi
    cat "$work/$file"
}

# Each argument after the folder is PACKAGE:WHAT, for the terms of something that is bundled.
write_notices() {
    local folder=$1/share/doc/nxprof/notices entry
    shift
    mkdir -p "$folder"
    {
        echo "This package holds code from these projects. Each file here has one's terms."
        echo
        for entry in "$@"; do
            print_copyright "${entry%%:*}" >"$folder/${entry%%:*}.txt"
            printf '%-26s %s\n' "${entry%%:*}.txt" "${entry#*:}"
        done
    } >"$folder/README.txt"
    # Debian's files refer to these texts and do not repeat them.
    cp /usr/share/common-licenses/{Apache-2.0,GPL-3} "$folder"
}

# Builds a preset, and installs it with the manual as build/packages/work/NAME.
assemble() {
    local preset=$1 folder=build/packages/work/$2
    say "building $2"
    rm -rf "build/$preset/stage" "$folder"
    quietly cmake --preset "$preset"
    quietly cmake --build "build/$preset"
    quietly cmake --install "build/$preset" --prefix "$folder"
    mkdir -p "$folder/share/doc/nxprof"
    git ls-files -z README.md docs | xargs -0 cp --parents -t "$folder/share/doc/nxprof"
}

dev_package() {
    (($# == 0)) || misuse
    need "${build_packages[@]}" libz-mingw-w64-dev zip git
    fetch_source utf8proc
    fetch_source zydis
    fetch_demangler_source
    fetch_conda sources/sqlite-win64 --platform win-64 --no-deps libsqlite=3.53.4

    local version work=build/packages/work
    version=$(sed -n 's/^project(.* VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)
    local linux=nxprof-$version-linux-x86_64 windows=nxprof-$version-windows-x86_64
    local notices=(
        "libutf8proc2:utf8proc, linked into the tools"
        "libzydis4.0:Zydis, linked into nxprof and the importer"
        "libzycore1.4:Zycore, whose headers Zydis uses"
        "llvm-19-dev:LLVM and Clang, whose demangler and headers are built into the tools"
        "mingw-w64-common:the mingw-w64 start-up code, linked into each .exe"
        "gcc-mingw-w64-base:libgcc and libstdc++, linked in under the GCC Runtime Library Exception"
    )

    assemble package-linux "$linux"
    write_notices "$work/$linux" "${notices[@]}"
    assemble package-windows "$windows"
    # Both packages hold the one build of the Win64 parts.
    (cd "$work/$windows" && cp -r --parents -t "../$linux" \
        bin/{nxctl,nxguard}.exe include share/nxprof lib/nxprof/{libnxprof.a,nxprof.lib})
    runtime/selftest/build.sh "$work/$linux/bin/nxcc" "$work/$linux/lib/nxprof/selftest"
    cp -r "$work/$linux/lib/nxprof/selftest" "$work/$windows/lib/nxprof"
    cp build/sources/sqlite-win64/Library/bin/sqlite3.dll "$work/$windows/bin"
    write_notices "$work/$windows" "${notices[@]}" "libz-mingw-w64:zlib, linked into nxprof.exe" \
        "libsqlite3-0:SQLite, which is sqlite3.dll and in the public domain"

    rm -f "build/packages/$windows.zip"
    tar -C "$work" --sort=name --owner=0 --group=0 -czf "build/packages/$linux.tar.gz" "$linux"
    (cd "$work" && zip -qrX "../$windows.zip" "$windows")
    rm -r "$work"
    printf '%s\n' "$root/build/packages/$linux.tar.gz" "$root/build/packages/$windows.zip"
}
