# The importer again, under ASan and UBSan: as the program that its tests run, and in a libFuzzer
# target for each trace format.
find_package(SQLite3 REQUIRED)

add_library(checked_import STATIC)
foreach(library nxp_support nxp_image nxp_database nxp_import)
  get_target_property(sources ${library} SOURCES)
  get_target_property(folder ${library} SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX "\\.c$")
  list(TRANSFORM sources PREPEND "${folder}/" REGEX "^[^/]")
  add_dependencies(checked_import ${library}) # for its embedded files
  target_sources(checked_import PRIVATE ${sources})
  target_include_directories(checked_import PUBLIC $<TARGET_PROPERTY:${library},INCLUDE_DIRECTORIES>)
  target_compile_definitions(checked_import PUBLIC $<TARGET_PROPERTY:${library},COMPILE_DEFINITIONS>)
endforeach()
target_sources(checked_import INTERFACE "${CMAKE_CURRENT_LIST_DIR}/leaks.c")
set(checks -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
target_compile_options(checked_import PUBLIC ${checks} -O1 -UNDEBUG)
target_link_options(checked_import PUBLIC ${checks})
target_link_libraries(checked_import PUBLIC SQLite::SQLite3 nxp_utf8proc nxp_zydis nxp_demangle m ${CMAKE_DL_LIBS})

add_executable(checked_importer "${PROJECT_SOURCE_DIR}/importer/cli/import_main.c")
target_link_libraries(checked_importer PRIVATE checked_import)
set_target_properties(checked_import checked_importer PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

foreach(format 2 3)
  add_executable(fuzz_format${format} "${CMAKE_CURRENT_LIST_DIR}/trace.c")
  nxp_strict(fuzz_format${format})
  target_compile_definitions(fuzz_format${format} PRIVATE FUZZ_FORMAT=${format})
  target_link_options(fuzz_format${format} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_format${format} PRIVATE checked_import)
endforeach()
