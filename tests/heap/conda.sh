# shellcheck shell=bash
fetch_conda tools/ucrt --platform win-64 --no-deps ucrt=10.0.26100
