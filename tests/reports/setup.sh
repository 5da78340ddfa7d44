# shellcheck shell=bash
# The real readers of the exports: callgrind_annotate, speedscope in Chromium, and Go's pprof.
need valgrind chromium
need_node_modules
if [[ ! -x build/tools/pprof ]]; then
    fetch_conda tools/go go-nocgo=1.24
    cp build/tools/go/go/pkg/tool/*/pprof build/tools/pprof
    rm -rf build/tools/go
fi
