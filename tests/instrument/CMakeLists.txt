include(../fuzz/rewrite.cmake)
