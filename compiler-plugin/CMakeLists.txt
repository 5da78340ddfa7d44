# The drivers, the bitcode tool, and a plugin for each LLVM whose headers are installed.
# Of LLVM only the demangler is linked in. The plugin finds the rest in Clang, and the bitcode tool
# loads it at run time.

# llvm-config runs on the build machine, and the C headers that it names suit any target.
set(plugin_versions "")
set(plugin_homes "|")
find_program(NXPROF_LLVM_CONFIG llvm-config NO_CMAKE_FIND_ROOT_PATH)
foreach(version RANGE 19 22)
  find_program(NXPROF_LLVM_CONFIG_${version} llvm-config-${version} NO_CMAKE_FIND_ROOT_PATH)
  foreach(config IN ITEMS "${NXPROF_LLVM_CONFIG_${version}}" "${NXPROF_LLVM_CONFIG}")
    if(NOT EXISTS "${config}" OR version IN_LIST plugin_versions)
      continue()
    endif()
    execute_process(COMMAND "${config}" --version --includedir --bindir
      OUTPUT_VARIABLE answers OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(answers MATCHES "^${version}\\.[^\n]*\n([^\r\n]*)\r?\n(.*)$")
      if(EXISTS "${CMAKE_MATCH_1}/llvm-c/Core.h")
        list(APPEND plugin_versions ${version})
        list(APPEND llvm_headers "${CMAKE_MATCH_1}")
        string(APPEND plugin_homes "${CMAKE_MATCH_2}|")
      endif()
    endif()
  endforeach()
endforeach()

set(NXPROF_LLVM_INCLUDE "" CACHE PATH "The folder that holds llvm-c/, if llvm-config is not on PATH")
if(NXPROF_LLVM_INCLUDE)
  set(c_headers "${NXPROF_LLVM_INCLUDE}")
  set(newest_headers "${NXPROF_LLVM_INCLUDE}")
elseif(plugin_versions)
  list(GET llvm_headers 0 c_headers)
  list(GET llvm_headers -1 newest_headers)
else()
  message(FATAL_ERROR "The headers of LLVM 19 or 22 are needed: install llvm-19-dev, "
    "put llvm-config on PATH, or set NXPROF_LLVM_INCLUDE.")
endif()

function(nxp_compiler_part target)
  nxp_strict(${target})
  target_link_libraries(${target} PRIVATE nxp_support)
  target_include_directories(${target} PRIVATE .)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
endfunction()

# The newest LLVM's demangler knows the names of every Clang. A cross-build needs its source.
# The importer links it too.
file(GLOB naming_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/importer/support/names/*.c*")
add_library(nxp_demangle STATIC ${naming_sources})
nxp_compiler_part(nxp_demangle)
target_link_options(nxp_demangle INTERFACE LINKER:--wrap=realloc,--undefined=__wrap_realloc)
set(NXPROF_LLVM_SOURCE "" CACHE PATH "A folder with LLVM's lib/Demangle and include/llvm/Demangle")
if(NXPROF_LLVM_SOURCE)
  file(GLOB demangler_sources "${NXPROF_LLVM_SOURCE}/lib/Demangle/*.cpp")
  add_library(nxp_llvm_demangle STATIC ${demangler_sources})
  set_target_properties(nxp_llvm_demangle PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_include_directories(nxp_llvm_demangle SYSTEM PUBLIC "${NXPROF_LLVM_SOURCE}/include")
  target_link_libraries(nxp_demangle PRIVATE nxp_llvm_demangle)
else()
  target_include_directories(nxp_demangle SYSTEM PRIVATE "${newest_headers}")
  find_library(demangler LLVMDemangle PATHS "${newest_headers}/../lib"
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
  target_link_libraries(nxp_demangle PRIVATE "${demangler}")
endif()

# The part of the pass that the drivers share.
add_library(nxp_target STATIC pass/target.c)
nxp_compiler_part(nxp_target)

add_library(nxp_pass STATIC
  pass/assembly.c pass/blocks.c pass/describe.c pass/endings.c pass/ir.c pass/pass.c
  pass/select.c pass/sites.c pass/tail_calls.c pass/unwind.c pass/zones.c)
target_link_libraries(nxp_pass PRIVATE nxp_demangle nxp_target)
nxp_compiler_part(nxp_pass)
target_include_directories(nxp_pass SYSTEM PRIVATE "${c_headers}")

add_executable(nxprof-bitcode bitcode/library.c bitcode/main.c)
target_link_libraries(nxprof-bitcode PRIVATE nxp_pass)
target_include_directories(nxprof-bitcode SYSTEM PRIVATE "${c_headers}")
nxp_compiler_part(nxprof-bitcode)
nxp_stage(nxprof-bitcode lib/nxprof)

file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.c)
list(FILTER driver_sources EXCLUDE REGEX "/(main|scanner)\\.c$")
add_library(nxp_driver STATIC ${driver_sources})
target_link_libraries(nxp_driver PRIVATE nxp_target)
nxp_compiler_part(nxp_driver)
target_compile_definitions(nxp_driver PRIVATE "NXP_PLUGIN_HOMES=\"${plugin_homes}\"")

# Builds all that compiling with -profile needs.
add_custom_target(nxp_compiler DEPENDS nxprof-bitcode)

set(drivers nxcc nxc++ nxcl)
set(modes MODE_C MODE_CXX MODE_CL)
foreach(driver mode IN ZIP_LISTS drivers modes)
  add_executable(${driver} driver/main.c)
  target_link_libraries(${driver} PRIVATE nxp_driver)
  target_compile_definitions(${driver} PRIVATE "DRIVER_NAME=\"${driver}\"" DRIVER_MODE=${mode})
  nxp_compiler_part(${driver})
  nxp_stage(${driver} bin)
  add_dependencies(nxp_compiler ${driver})
endforeach()

# CMake looks for clang-scan-deps-MAJOR.MINOR before any other name, and first beside the compiler.
# LLVM's releases are all MAJOR.1, and its own scanner never has that name.
foreach(version RANGE 19 22)
  set(scanner clang-scan-deps-${version}.1)
  add_executable(${scanner} driver/scanner.c)
  target_link_libraries(${scanner} PRIVATE nxp_driver)
  target_compile_definitions(${scanner} PRIVATE "CLANG_VERSION=\"${version}\"")
  nxp_compiler_part(${scanner})
  nxp_stage(${scanner} bin)
  add_dependencies(nxp_compiler ${scanner})
endforeach()

function(nxp_plugin plugin headers)
  add_library(${plugin} MODULE ${ARGN})
  target_include_directories(${plugin} SYSTEM PRIVATE "${headers}")
  target_compile_options(${plugin} PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti;-fno-exceptions;-g0>")
  # A Clang that lacks a function must refuse the plugin at once, not in the middle of a compile.
  target_link_options(${plugin} PRIVATE LINKER:-z,now)
  # Clang has a demangler of its own, with the same symbols.
  target_link_options(${plugin} PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(${plugin} PROPERTIES PREFIX "")
  nxp_compiler_part(${plugin})
  nxp_stage(${plugin} lib/nxprof)
  add_dependencies(nxp_compiler ${plugin})
endfunction()

option(NXPROF_PLUGINS "Build the plugins, without which every compile takes the bitcode route" ON)
if(NXPROF_PLUGINS AND NOT WIN32)
  foreach(version headers IN ZIP_LISTS plugin_versions llvm_headers)
    nxp_plugin(nxprof-llvm${version} "${headers}" plugin.cpp pass/linked_api.c)
    target_link_libraries(nxprof-llvm${version} PRIVATE nxp_pass)
    # A library of its own, since `opt` and LLD load the pass too, and have none of Clang's code.
    if(EXISTS "${headers}/clang/AST/Attr.h")
      nxp_plugin(nxprof-clang${version} "${headers}"
        front_end/long_names.cpp front_end/spelling.cpp)
    endif()
  endforeach()
endif()
