# Writes a run in the formats of other profile viewers.
find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(nxp_export STATIC ${sources})
nxp_strict(nxp_export)
nxp_embed_sql(nxp_export)
target_link_libraries(nxp_export PUBLIC nxp_text PRIVATE ZLIB::ZLIB)
