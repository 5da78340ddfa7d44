# shellcheck shell=bash
# The real readers of what nxprof writes: callgrind_annotate, speedscope in Chromium, and cmark-gfm.
need valgrind chromium cmark-gfm
need_node_modules
