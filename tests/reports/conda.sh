# shellcheck shell=bash
# Go's pprof, the real reader of that export.
if [[ ! -x build/tools/pprof ]]; then
    fetch_conda tools/go go-nocgo=1.24
    cp build/tools/go/go/pkg/tool/*/pprof build/tools/pprof
    rm -rf build/tools/go
fi
