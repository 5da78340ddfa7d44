# nxp_host hides how this host runs Win64 programs and reaches their files: directly, or by Wine.
if(WIN32)
  add_library(nxp_host STATIC native.c)
else()
  add_library(nxp_host STATIC wine.c wine_prefix.c)
endif()
nxp_strict(nxp_host)
target_include_directories(nxp_host PUBLIC ../..)
target_link_libraries(nxp_host PUBLIC nxp_support)
