# Opens a command's INPUT: the cache, the run, the window of time, and queries.
nxp_library(nxp_input PUBLIC nxp_import m)
