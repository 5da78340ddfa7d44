# The reader of sample files under ASan and UBSan, in a libFuzzer target.
add_executable(fuzz_samples "${CMAKE_CURRENT_LIST_DIR}/sample.c")
nxp_strict(fuzz_samples)
target_link_options(fuzz_samples PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz_samples PRIVATE checked_import)
