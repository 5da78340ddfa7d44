# nxp_image reads Win64 images, their machine code and their debug information. Link it and include
# "image/NAME.h".
include("${PROJECT_SOURCE_DIR}/cmake/zydis.cmake")

file(GLOB sources CONFIGURE_DEPENDS *.c rewrite/*.c ${NXP_HOST}/*.c)
add_library(nxp_image STATIC ${sources})
nxp_strict(nxp_image)
target_include_directories(nxp_image PUBLIC ..)
target_link_libraries(nxp_image PUBLIC nxp_support nxp_contracts PRIVATE nxp_zydis nxp_demangle m)
