# The rewriter under ASan and UBSan, in a libFuzzer target.
add_executable(fuzz_rewrite "${CMAKE_CURRENT_LIST_DIR}/rewrite.c")
nxp_strict(fuzz_rewrite)
target_compile_definitions(fuzz_rewrite PRIVATE "GRAFT_PATH=\"${NXPROF_STAGE}/share/nxprof/graft.dll\"")
target_link_options(fuzz_rewrite PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz_rewrite PRIVATE checked_import)
