# The runtime and nxctl.exe.
add_subdirectory(src)

add_executable(nxctl controller/nxctl.c)
nxp_strict(nxctl)
nxp_stage(nxctl bin)
target_link_options(nxctl PRIVATE -municode -s)

configure_file(include/nxprof.h "${NXPROF_STAGE}/include/nxprof.h" COPYONLY)
configure_file(nxprof.wprp "${NXPROF_STAGE}/share/nxprof/nxprof.wprp" COPYONLY)
