# The importer and nxprof. A folder may use only those before it here, and support/,
# which the drivers use too.
include("${PROJECT_SOURCE_DIR}/cmake/embed.cmake")

foreach(layer image database ingest input analysis output cli)
  add_subdirectory(${layer})
endforeach()
