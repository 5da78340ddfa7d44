# The host tools' shared library. Link nxp_support and include "support/NAME.h".
include("${PROJECT_SOURCE_DIR}/cmake/utf8proc.cmake")

file(GLOB sources CONFIGURE_DEPENDS *.c rules/*.c ${NXP_HOST}/*.c)
add_library(nxp_support STATIC ${sources})
nxp_strict(nxp_support)
set_target_properties(nxp_support PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  C_VISIBILITY_PRESET hidden)
target_include_directories(nxp_support PUBLIC ..)
target_link_libraries(nxp_support PRIVATE nxp_utf8proc pthread)
if(WIN32)
  target_compile_definitions(nxp_support PUBLIC __USE_MINGW_ANSI_STDIO=1)
  target_compile_options(nxp_support PUBLIC
    "$<$<COMPILE_LANGUAGE:C>:-include${CMAKE_CURRENT_SOURCE_DIR}/win32/console.h>")
  target_link_libraries(nxp_support PRIVATE shell32)
else()
  target_compile_definitions(nxp_support PUBLIC _FILE_OFFSET_BITS=64 PRIVATE _GNU_SOURCE)
  target_link_libraries(nxp_support PRIVATE ${CMAKE_DL_LIBS})
endif()
