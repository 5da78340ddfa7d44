# Writes a run as Parquet tables.
find_package(ZLIB REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(nxp_parquet STATIC ${sources})
nxp_strict(nxp_parquet)
nxp_embed_sql(nxp_parquet)
target_link_libraries(nxp_parquet PUBLIC nxp_analysis PRIVATE ZLIB::ZLIB)
