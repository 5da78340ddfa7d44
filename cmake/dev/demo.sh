# shellcheck shell=bash disable=SC2154

demo_query='select name, unit_name, calls, self_seconds, inclusive_seconds
from v_nxp_hotspots order by self_seconds desc limit 100;'

# Prints a command line as a user would type it, then runs it.
demo_step() {
    printf '\n$ %s\n' "$1"
    eval "$1"
}

demo_thumbs() {
    cp -r "$root/docs/examples/thumbs" .
    demo_step 'nxcc -profile -O2 -g thumbs/*.c -o thumbs.exe'
    demo_step 'nxprof record -o traces -- thumbs.exe >profiled.txt'
    head -n 1 profiled.txt
}

demo_lua() {
    cp -r "$root/build/sources/lua5.4/src" "$root/docs/examples/mixed.lua" .
    rm src/luac.c # the bytecode compiler has a main of its own
    demo_step 'nxcc -O2 src/*.c -o lua-plain.exe'
    demo_step 'wine lua-plain.exe mixed.lua | tee plain.txt'
    demo_step 'nxcc -profile -O2 -g src/*.c -o lua.exe'
    demo_step 'nxprof record -o traces -- lua.exe mixed.lua >profiled.txt'
    head -n "$(wc -l <plain.txt)" profiled.txt | cmp plain.txt - ||
        die "Lua's output differs from the plain build's"
    echo "The two builds printed the same."
}

# Everything goes to build/demo/NAME, which each run makes afresh.
dev_demo() {
    local name=thumbs
    case $* in
    '') ;;
    lua) name=lua ;;
    *) misuse ;;
    esac
    need "${build_packages[@]}" "${wine_packages[@]}"
    [[ $name != lua ]] || fetch_source lua5.4
    build
    start_wine
    rm -rf "build/demo/$name"
    mkdir -p "build/demo/$name"
    cd "build/demo/$name" || return
    unset "${!NEXUS_PROFILE_@}"

    "demo_$name"
    demo_step "NexusProfilerImport import profile.sqlite traces -run $name -calls packed"
    demo_step "sqlite3 -header -column profile.sqlite '$demo_query'"
    demo_step 'nxprof html profile.sqlite -o report.html'
    demo_step 'nxprof report profile.sqlite --limit 10'
    printf '\nOpen the HTML report: %s\n' "$PWD/report.html"
}
