# The image reader under ASan and UBSan, in a libFuzzer target. checked_import, of trace.cmake, brings
# the flags and the code.
add_executable(fuzz_image "${CMAKE_CURRENT_LIST_DIR}/image.c")
nxp_strict(fuzz_image)
target_link_options(fuzz_image PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz_image PRIVATE checked_import)
