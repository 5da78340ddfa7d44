# shellcheck shell=bash
# The real readers of the exports: callgrind_annotate, and speedscope in Chromium.
need valgrind chromium
need_node_modules
