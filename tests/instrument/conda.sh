# shellcheck shell=bash
fetch_conda tools/vcruntime --platform win-64 --no-deps vc14_runtime=14.44
fetch_conda tools/msvc-built --platform win-64 --no-deps python=3.12.9 libsqlite=3.51 sqlite=3.51 \
    openssl=3 libzlib libffi
