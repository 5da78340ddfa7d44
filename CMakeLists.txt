# Builds the host tools, and the Win64 parts either directly or as a cross build inside this one.
# Everything lands in <build>/stage, which has the layout of an installed prefix.
cmake_minimum_required(VERSION 3.25)
if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
  include(cmake/subproject.cmake)
  return()
endif()
project(NexusProfiler VERSION 0.2.0 LANGUAGES C CXX)

option(NXPROF_RUNTIME "Build the runtime and nxctl.exe" ON)
option(NXPROF_TOOLS "Build the drivers, the pass and the importer" ON)
option(NXPROF_IMPORTER "With the tools, build the importer and nxprof" ON)
option(NXPROF_TESTS "Build the tests" OFF)
option(NXPROF_WERROR "Treat warnings as errors" OFF)
set(NXPROF_STAGE "${PROJECT_BINARY_DIR}/stage" CACHE PATH "Where the built prefix goes")

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/product.cmake)

add_library(nxp_contracts INTERFACE)
target_include_directories(nxp_contracts INTERFACE runtime/include)
target_compile_definitions(nxp_contracts INTERFACE NXP_VERSION="${PROJECT_VERSION}")

if(NXPROF_RUNTIME AND WIN32)
  add_subdirectory(runtime)
elseif(NXPROF_RUNTIME)
  include(cmake/cross_runtime.cmake)
endif()

if(NXPROF_TOOLS)
  add_subdirectory(importer/support)
  add_subdirectory(compiler-plugin)
  add_subdirectory(cmake/package)
  if(NXPROF_IMPORTER)
    add_subdirectory(importer)
  endif()
endif()

if(NXPROF_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

install(DIRECTORY "${NXPROF_STAGE}/" DESTINATION . USE_SOURCE_PERMISSIONS)
