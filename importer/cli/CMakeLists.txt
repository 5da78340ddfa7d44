# The two programs, and how they start others.
add_executable(NexusProfilerImport import_main.c)
nxp_strict(NexusProfilerImport)
nxp_stage(NexusProfilerImport bin)
target_link_libraries(NexusProfilerImport PRIVATE nxp_import)

add_subdirectory(host)

# Each command of nxprof is a function in commands.h and a row of the table in main.c.
file(GLOB sources CONFIGURE_DEPENDS *.c record/*.c doctor/*.c)
list(FILTER sources EXCLUDE REGEX "import_main\\.c$")
if(WIN32)
  list(FILTER sources EXCLUDE REGEX "_posix\\.c$")
else()
  list(FILTER sources EXCLUDE REGEX "_win32\\.c$")
endif()
add_executable(nxprof ${sources})
nxp_strict(nxprof)
nxp_stage(nxprof bin)
target_link_libraries(nxprof PRIVATE nxp_export nxp_host nxp_image nxp_html nxp_parquet)
