include(../fuzz/sample.cmake)
