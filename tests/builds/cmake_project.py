"""A CMake project of a library and a program."""

WITH_CLANG = ("-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=clang-22 "
              "-DCMAKE_C_COMPILER_TARGET=x86_64-w64-mingw32")


def write_project(here, ending):
    here.write("CMakeLists.txt", f"""
cmake_minimum_required(VERSION 3.20)
project(sample C)
add_library(helper STATIC helper.c)
add_executable(app main.c)
target_link_libraries(app helper)
{ending}
""")


def build(here, options=""):
    here.run(f"cmake -B out {options}")
    here.run("cmake --build out")
