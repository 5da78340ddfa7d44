# shellcheck shell=bash disable=SC2154
# Set-up that the ./dev commands share: packages, the build, the Wine prefix and Debian's sources.

build_packages=(
    cmake ninja-build g++ clang-19 lld-19 llvm-19 llvm-19-dev libclang-19-dev libclang-rt-19-dev
    g++-mingw-w64-x86-64-posix libsqlite3-dev libzydis-dev libzycore-dev zlib1g-dev
    libutf8proc-dev libcmocka-dev python3-pytest
)
wine_packages=(wine wine64 wine64-preloader sqlite3)

say() { echo "dev: $*" >&2; }

die() {
    say "error: $*"
    exit 1
}

as_root() {
    if [[ $EUID == 0 ]]; then "$@"; else sudo "$@"; fi
}

# Installs the Debian packages that are missing. Elsewhere it can only name them.
need() {
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ! grep -qsx ID=debian /etc/os-release; then
        [[ -z ${NXPROF_HAVE_PACKAGES:-} ]] || return 0
        die "this is not Debian: install your system's equivalents of these, then set" \
            "NXPROF_HAVE_PACKAGES=1: ${missing[*]}"
    fi
    say "installing ${missing[*]}"
    as_root apt-get update -qq >&2 || say "some package lists could not be updated"
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

# Installs tests/package.json into tests/node_modules. A Node that is already here stays, since
# Debian's npm conflicts with other builds of it.
need_node_modules() {
    local stamp=tests/node_modules/.installed-lock
    command -v node >/dev/null || need nodejs
    command -v npm >/dev/null || need npm
    ! cmp -s tests/package-lock.json "$stamp" || return 0
    say "installing the npm packages"
    (cd tests && quietly npm ci --ignore-scripts --no-audit --no-fund)
    cp tests/package-lock.json "$stamp"
}

build() {
    need "${build_packages[@]}"
    say "building"
    quietly cmake --preset linux
    quietly cmake --build --preset linux
    export PATH=$root/build/linux/stage/bin:$PATH
}

# Starts the private, headless Wine prefix, which stays up until this command ends. Wine's services
# start here, detached, so that they inherit no test's pipes.
start_wine() {
    need "${wine_packages[@]}"
    export WINEPREFIX=$root/build/wine WINEDEBUG=-all
    unset DISPLAY WAYLAND_DISPLAY
    if [[ ! -f $WINEPREFIX/ready ]]; then
        say "making the Wine prefix"
        mkdir -p "$WINEPREFIX"
        {
            WINEDLLOVERRIDES='mscoree,mshtml=' wineboot --init
            wine reg add 'HKCU\Software\Wine\Drivers' /v Graphics /d null /f
            wine reg add 'HKLM\Software\Microsoft\Windows NT\CurrentVersion\AeDebug' \
                /v Debugger /d '' /f
            wineserver -w
        } </dev/null >"$WINEPREFIX/log" 2>&1 || die "Wine failed: see $WINEPREFIX/log"
        touch "$WINEPREFIX/ready"
    fi
    local ours=
    if wineserver -p </dev/null >/dev/null 2>&1; then
        ours=1
        trap 'wineserver -k || true' EXIT
    fi
    wineboot </dev/null >/dev/null 2>&1
    # An idle window keeps Wine's desktop up, which each profiled program would otherwise start.
    [[ -z $ours ]] || (wine notepad </dev/null >/dev/null 2>&1 &)
}

# Unpacks a Debian source package into build/sources/NAME, through a private list of sources.
fetch_source() {
    local name=$1 state=$root/build/sources/.apt work
    [[ ! -d build/sources/$name ]] || return 0
    need dpkg-dev
    say "fetching the source of $name"
    local options=(
        -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache"
        -o "APT::Sandbox::User=$(id -un)"
    )
    if [[ ! -f $state/ready ]]; then
        mkdir -p "$state/lists/partial" "$state/cache"
        # shellcheck disable=SC2016
        apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' |
            grep -E ' bookworm main$' | sort -u >"$state/sources.list" ||
            die "no Debian 12 source is configured: unpack $name into build/sources/$name"
        quietly apt-get "${options[@]}" update
        touch "$state/ready"
    fi
    work=$(mktemp -d "$state/unpack.XXXXXX")
    (cd "$work" && quietly apt-get "${options[@]}" source "$name")
    mv "$work"/*/ "build/sources/$name"
    rm -r "$work"
}

# Installs conda-forge's packages, for what Debian lacks, into build/FOLDER.
fetch_conda() {
    local place=$root/build/$1
    [[ ! -f $place/ready ]] || return 0
    command -v micromamba >/dev/null ||
        die "${*: -1} comes from conda-forge: put micromamba on PATH, and run this again"
    say "fetching ${*: -1}"
    rm -rf "$place"
    quietly micromamba create -y --no-rc -r "$root/build/sources/.mamba" -p "$place" \
        --override-channels -c conda-forge "${@:2}"
    touch "$place/ready"
}
