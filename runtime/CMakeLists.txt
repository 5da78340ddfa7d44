# The runtime and nxctl.exe.
add_subdirectory(src)

file(GLOB sampler_sources CONFIGURE_DEPENDS nxctl/*/*.c)
add_library(nxp_sampler STATIC ${sampler_sources})
nxp_strict(nxp_sampler)
target_compile_definitions(nxp_sampler PUBLIC _WIN32_WINNT=0x0A00 __USE_MINGW_ANSI_STDIO=1)
target_include_directories(nxp_sampler PUBLIC nxctl)
target_link_libraries(nxp_sampler PUBLIC ntdll)
set_source_files_properties(nxctl/stacks/unwind.c PROPERTIES COMPILE_OPTIONS -fms-extensions) # for __try

add_executable(nxctl nxctl/nxctl.c nxctl/sample.c nxctl/words.c)
add_executable(nxguard nxctl/nxguard.c)
foreach(program nxctl nxguard)
  nxp_strict(${program})
  nxp_stage(${program} bin)
  target_link_libraries(${program} PRIVATE nxp_sampler)
  target_link_options(${program} PRIVATE -municode -s)
endforeach()

configure_file(include/nxprof.h "${NXPROF_STAGE}/include/nxprof.h" COPYONLY)
configure_file(nxprof.wprp "${NXPROF_STAGE}/share/nxprof/nxprof.wprp" COPYONLY)
