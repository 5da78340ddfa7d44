# The runtime, once for each ABI. The two libraries hold the same code: only a MinGW linker needs
# telling not to export it, and only that linker understands how it is told.
enable_language(ASM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.S)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS *.h ../include/*.h)
add_custom_command(OUTPUT runtime_id.h
  COMMAND "${CMAKE_COMMAND}" "-DRUNTIME=${PROJECT_SOURCE_DIR}/runtime" -DOUTPUT=runtime_id.h
    -P "${CMAKE_CURRENT_SOURCE_DIR}/runtime_id.cmake"
  DEPENDS runtime_id.cmake ${sources} ${headers}
  VERBATIM)
add_custom_target(nxp_runtime_id DEPENDS runtime_id.h)

function(nxp_runtime target prefix suffix)
  add_library(${target} STATIC ${sources})
  add_dependencies(${target} nxp_runtime_id)
  nxp_strict(${target})
  nxp_stage(${target} lib/nxprof)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME nxprof PREFIX "${prefix}" SUFFIX "${suffix}")
  target_include_directories(${target} PRIVATE . "${CMAKE_CURRENT_BINARY_DIR}")
  target_compile_definitions(${target} PRIVATE NXP_PROFILE _WIN32_WINNT=0x0602)
  # Nothing may need a C library or a stack probe, whatever the build type. Freestanding code gets no
  # unwind data unless it asks.
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C>:-O2;-ffreestanding;\
-fasynchronous-unwind-tables;-fno-stack-protector;-fno-jump-tables;-Wframe-larger-than=2048;\
--include=base/section.h>")
endfunction()

nxp_runtime(nxp_runtime_mingw lib .a)
target_compile_definitions(nxp_runtime_mingw PRIVATE NXP_MINGW_ABI)
set_target_properties(nxp_runtime_mingw PROPERTIES C_VISIBILITY_PRESET hidden)
nxp_runtime(nxp_runtime_msvc "" .lib)
