# The importer and nxprof. A folder may use only those before it here, and support/,
# which the drivers use too.
include("${PROJECT_SOURCE_DIR}/cmake/embed.cmake")

# A library of the current folder's C files and queries, and its subfolders'. The arguments after
# its name are those of target_link_libraries.
function(nxp_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  list(FILTER sources EXCLUDE REGEX "/extension/[^/]*$")
  add_library(${name} STATIC ${sources})
  nxp_strict(${name})
  nxp_embed_sql(${name})
  target_link_libraries(${name} ${ARGN})
endfunction()

foreach(layer image database ingest input analysis output cli)
  add_subdirectory(${layer})
endforeach()
