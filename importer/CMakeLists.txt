# The importer and nxprof. A folder may use only those before it here.
include("${PROJECT_SOURCE_DIR}/cmake/embed.cmake")

foreach(layer image database ingest analysis output cli)
  add_subdirectory(${layer})
endforeach()
