# shellcheck shell=bash

command -v chromium >/dev/null || need chromium
need firefox-esr fonts-dejavu-core
need_node_modules
fetch_source lua5.4
