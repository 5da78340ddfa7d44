# The two programs, and how they start others.
add_executable(NexusProfilerImport import_main.c)
nxp_strict(NexusProfilerImport)
nxp_stage(NexusProfilerImport bin)
target_link_libraries(NexusProfilerImport PRIVATE nxp_import)

add_subdirectory(host)
add_subdirectory(nxprof)
