# Helpers of the importer's tests and of its benchmark.
find_package(SQLite3 REQUIRED)

add_library(trace_codec MODULE codec.c)
add_library(full_disk MODULE full_disk.c)
add_library(interrupt MODULE interrupt.c)
add_library(log_watch MODULE log_watch.c)
add_executable(long_trace long_trace.c)
add_executable(bare_insert bare_insert.c)
target_link_libraries(bare_insert PRIVATE SQLite::SQLite3)
foreach(helper trace_codec full_disk interrupt log_watch long_trace bare_insert)
  nxp_strict(${helper})
endforeach()

include(../fuzz/trace.cmake)
