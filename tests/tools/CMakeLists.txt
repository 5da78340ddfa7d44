# The support library's unit tests. test_support_library.py runs the same ones under Wine.
file(GLOB sources CONFIGURE_DEPENDS support/*.c)
add_executable(support_test ${sources})
target_link_libraries(support_test PRIVATE nxp_support cmocka)
add_test(NAME tools/support COMMAND support_test)

include(../fuzz/image.cmake)
