# nxp_import reads recordings into the database. Link it and include "ingest/import/import.h".
nxp_library(nxp_import PUBLIC nxp_database nxp_image m)

# The virtual table again, as an extension for other programs' SQLite. It links none of its own.
find_package(SQLite3 REQUIRED)
add_library(nxprof_calls MODULE extension/api.c extension/extension.c
  calls/scan.c calls/table.c calls/table_names.c calls/table_plan.c calls/unpack.c)
nxp_strict(nxprof_calls)
nxp_stage(nxprof_calls lib/nxprof)
set_target_properties(nxprof_calls PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden)
target_include_directories(nxprof_calls PRIVATE ..)
target_include_directories(nxprof_calls SYSTEM PRIVATE ${SQLite3_INCLUDE_DIRS})
target_compile_options(nxprof_calls PRIVATE -include "${CMAKE_CURRENT_SOURCE_DIR}/extension/api.h")
target_link_libraries(nxprof_calls PRIVATE nxp_support)
