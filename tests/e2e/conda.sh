# shellcheck shell=bash
fetch_conda tools/vcruntime --platform win-64 --no-deps vc14_runtime=14.44
